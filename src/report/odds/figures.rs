//! Chances and means as people read them.

use dashu_ratio::{RBig, Relaxed};

/// A chance as a float that is 0 or 1 only if the chance is exactly that.
pub(crate) fn share(chance: &RBig) -> f64 {
    share_of(chance.as_relaxed())
}

/// The same for a fraction that is known to be in lowest terms.
pub(super) fn share_of(chance: &Relaxed) -> f64 {
    let near = chance.to_f64().value();
    if chance.denominator().is_one() { near } else { uncertain(near) }
}

/// Keeps a share that is known to be neither 0 nor 1 from being rounded to one of them.
pub(super) fn uncertain(share: f64) -> f64 {
    share.clamp(f64::MIN_POSITIVE, 1.0 - f64::EPSILON)
}

/// Per cent to so many places. Only the impossible is `0%`, and only the certain `100%`.
pub(crate) fn percent(share: f64, places: usize) -> String {
    let scale = 10f64.powi(places as i32);
    match (share * 100.0 * scale).round() / scale {
        _ if share <= 0.0 => "0%".to_owned(),
        _ if share >= 1.0 => "100%".to_owned(),
        0.0 => format!("<{:.places$}%", 1.0 / scale),
        100.0 => format!(">{:.places$}%", 100.0 - 1.0 / scale),
        rounded => format!("{rounded:.places$}%"),
    }
}

/// The fraction, if it is short enough to take in at a glance.
pub(crate) fn short_fraction(number: &RBig) -> Option<String> {
    const LARGEST_DENOMINATOR: u32 = 99_999;
    (*number.denominator() <= LARGEST_DENOMINATOR.into()).then(|| number.to_string())
}

/// Such as `7`, `3.5 (7/2)` or `about 12.2446 (15869/1296)`.
pub(crate) fn mean(number: &RBig) -> String {
    if number.is_int() {
        return number.to_string();
    }
    let about = if (number * RBig::from(10_000)).is_int() { "" } else { "about " };
    let fraction = short_fraction(number).map(|text| format!(" ({text})")).unwrap_or_default();
    format!("{about}{}{fraction}", decimal(number.to_f64().value()))
}

/// To four places, or with an exponent if those would say nothing.
pub(super) fn decimal(number: f64) -> String {
    if number != 0.0 && !(1e-4..1e15).contains(&number.abs()) {
        return format!("{number:.2e}");
    }
    format!("{number:.4}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// Wilson's 95% interval for a share that was seen in so many trials.
pub(super) fn interval(share: f64, trials: u64) -> (f64, f64) {
    const Z: f64 = 1.959_963_984_540_054;
    let pull = Z * Z / trials as f64;
    let reach = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
    let end = |reach: f64| uncertain((share + pull / 2.0 + reach) / (1.0 + pull));
    (end(-reach), if share >= 1.0 { 1.0 } else { end(reach) })
}
