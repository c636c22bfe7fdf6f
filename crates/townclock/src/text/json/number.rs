//! Decimal text to whole numbers, with no float on the way.

use crate::text::Decimal;

pub(super) struct Rounded {
    pub value: i128,
    pub is_exact: bool,
}

impl Decimal {
    /// Reads `-12.5` or `1e3`, rounded to the nearest millionth, if that fits.
    pub fn parse(text: &str) -> Option<Self> {
        shifted(text, 6)?.value.try_into().ok().map(Self)
    }
}

/// The number times ten to the power of `places`, with halves rounded away from zero.
pub(super) fn shifted(text: &str, places: i64) -> Option<Rounded> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = || whole.bytes().chain(fraction.bytes());
    if digits().next().is_none() || !digits().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    let kept = whole.len() as i64 + places + i64::from(exponent.parse::<i32>().ok()?);
    let (mut value, mut is_exact) = (0_i128, true);
    for (index, digit) in (0..).zip(digits().map(|digit| i128::from(digit - b'0'))) {
        if index < kept {
            value = value.checked_mul(10)?.checked_add(digit)?;
        } else {
            is_exact &= digit == 0;
            value = value.checked_add(i128::from(index == kept && digit >= 5))?;
        }
    }
    let zeros = kept - (whole.len() + fraction.len()) as i64;
    if value != 0 && zeros > 0 {
        value = value.checked_mul(10_i128.checked_pow(zeros.try_into().ok()?)?)?;
    }
    Some(Rounded { value: if text.starts_with('-') { -value } else { value }, is_exact })
}

#[cfg(test)]
mod tests {
    use crate::text::Json;

    fn number(text: &str) -> Json {
        Json::parse(text).unwrap()
    }

    #[test]
    fn whole_numbers_may_be_written_with_zeros() {
        for text in ["7", "7.0", "07", "0.7e1", "700E-2", "7.000000000000000000000000000000000000000000000"] {
            assert_eq!(number(text).as_integer(), Some(7), "{text}");
        }
        assert_eq!(number("18446744073709551615").as_integer(), Some(u64::MAX.into()));
        assert_eq!(number("0e999999").as_integer(), Some(0));
        for text in ["7.0000001", "1e39", "1e99999999999", "1e-99"] {
            assert_eq!(number(text).as_integer(), None, "{text}");
        }
    }

    #[test]
    fn fractions_round_to_the_nearest_millionth() {
        for (text, millionths) in [
            ("0.30000000000000004", Some(300_000)),
            ("-12.4999999", Some(-12_500_000)),
            ("5e-7", Some(1)),
            ("5e-8", Some(0)),
            ("1e13", None),
        ] {
            assert_eq!(number(text).as_millionths(), millionths, "{text}");
        }
    }
}
