use super::figures::{interval, mean, percent, share};
use dashu_ratio::RBig;

fn fraction(text: &str) -> RBig {
    text.parse().unwrap()
}

#[test]
fn only_the_impossible_and_the_certain_get_round_figures() {
    let tiny = RBig::ONE / RBig::from(6).pow(1000);
    let chances = [RBig::ZERO, tiny.clone(), fraction("1/32"), RBig::ONE - tiny, RBig::ONE];
    let shown = chances.map(|chance| percent(share(&chance), 2));
    assert_eq!(shown, ["0%", "<0.01%", "3.13%", ">99.99%", "100%"]);
}

#[test]
fn a_rounded_mean_says_so() {
    let shown = ["-7", "7/2", "1/3"].map(|text| mean(&fraction(text)));
    assert_eq!(shown, ["-7", "3.5 (7/2)", "about 0.3333 (1/3)"]);
}

#[test]
fn an_interval_has_the_share_at_the_edge_of_chance_from_either_end() {
    for (share, trials) in [(0.5, 100), (0.01, 100), (0.3, 1_000_000)] {
        let (low, high) = interval(share, trials);
        for end in [low, high] {
            let deviations = (share - end).abs() / (end * (1.0 - end) / trials as f64).sqrt();
            assert!((deviations - 1.96).abs() < 1e-3, "{share} of {trials}: {end}");
        }
        assert!(low < share && share < high);
    }
    assert_eq!(interval(1.0, 10).1, 1.0);
}
