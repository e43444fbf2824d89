//! Long numbers as runs of words, lowest first, changed in place so that nothing is allocated.
//!
//! What does not fit in a run is dropped. So a sum may go below zero on its way, if it ends in range.

use dashu_int::{DoubleWord, Word};

/// `sum += a * b`
#[inline(always)]
pub(super) fn add_product(sum: &mut [Word], a: &[Word], b: &[Word]) {
    if let [word] = b { add_multiple(sum, a, *word) } else { add_long_product(sum, a, b) }
}

fn add_long_product(sum: &mut [Word], a: &[Word], b: &[Word]) {
    let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
    for offset in 0..short.len().min(sum.len()) {
        add_multiple(&mut sum[offset..], long, short[offset]);
    }
}

/// `sum -= a * b`, where `b` is the shorter.
#[inline(always)]
pub(super) fn subtract_product(sum: &mut [Word], a: &[Word], b: &[Word]) {
    if let [word] = b {
        return subtract_multiple(sum, a, *word);
    }
    for offset in 0..b.len().min(sum.len()) {
        subtract_multiple(&mut sum[offset..], a, b[offset]);
    }
}

#[inline(always)]
pub(super) fn add_multiple(sum: &mut [Word], words: &[Word], factor: Word) {
    let (near, mut carry) = (words.len().min(sum.len()), 0);
    for at in 0..near {
        (sum[at], carry) = words[at].carrying_mul_add(factor, sum[at], carry);
    }
    for own in &mut sum[near..] {
        let (total, overflows) = own.overflowing_add(carry);
        (*own, carry) = (total, 1);
        if !overflows {
            break;
        }
    }
}

#[inline(always)]
pub(super) fn subtract_multiple(sum: &mut [Word], words: &[Word], factor: Word) {
    let (near, mut borrow) = (words.len().min(sum.len()), 0);
    for at in 0..near {
        let (low, high) = words[at].carrying_mul(factor, borrow);
        let (rest, overflows) = sum[at].overflowing_sub(low);
        (sum[at], borrow) = (rest, high + Word::from(overflows));
    }
    for own in &mut sum[near..] {
        let (rest, overflows) = own.overflowing_sub(borrow);
        (*own, borrow) = (rest, 1);
        if !overflows {
            break;
        }
    }
}

/// For a divisor that is known to leave no remainder. It multiplies by an inverse, from the low end.
pub(super) fn divide_exactly(words: &mut [Word], divisor: Word) {
    let twos = divisor.trailing_zeros();
    let odd = divisor >> twos;
    // Each of Newton's steps doubles the bits that are right, and an odd number starts with three.
    let closer = |it: Word, _| it.wrapping_mul((2 as Word).wrapping_sub(odd.wrapping_mul(it)));
    let (inverse, mut borrow) = ((0..5).fold(odd, closer), 0);
    for at in 0..words.len() {
        let above = DoubleWord::from(words.get(at + 1).copied().unwrap_or(0)) << Word::BITS;
        let word = ((above | DoubleWord::from(words[at])) >> twos) as Word;
        let (rest, overflows) = word.overflowing_sub(borrow);
        words[at] = rest.wrapping_mul(inverse);
        borrow = words[at].carrying_mul(odd, 0).1 + Word::from(overflows);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use dashu_int::UBig;

    #[test]
    fn words_agree_with_the_library() {
        let (a, b) = (UBig::from(7u8).pow(150), UBig::from(11u8).pow(30));
        for divisor in [1, 2, 3, 48, 1 << 31, Word::MAX, Word::MAX - 1] {
            let mut sum = vec![0; 24];
            subtract_product(&mut sum, a.as_words(), b.as_words());
            add_product(&mut sum, (&a * divisor + &a).as_words(), b.as_words());
            divide_exactly(&mut sum, divisor);
            assert_eq!(UBig::from_words(&sum), &a * &b);
        }
    }
}
