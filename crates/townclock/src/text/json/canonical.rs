//! One spelling for each value, so that what means the same is saved and hashed the same.

use super::{Json, JsonKind};
use crate::text::Decimal;

/// A number that would need more zeros than this keeps an exponent.
const MOST_ZEROS: i64 = 20;

impl Json {
    /// For the host's own data: keys are sorted, and numbers are short and lose no digit.
    pub fn canonical(&self) -> Self {
        self.respelt(shortest)
    }

    /// For what Townclock reads, to which a number is its nearest millionth.
    pub fn canonical_in_millionths(&self) -> Self {
        self.respelt(|number| Decimal::parse(number).map(|number| number.to_string()).or(shortest(number)))
    }

    fn respelt(&self, spell: fn(&str) -> Option<String>) -> Self {
        match &self.kind {
            JsonKind::List(items) => items.iter().map(|item| item.respelt(spell)).collect(),
            JsonKind::Object(_) => Self::object(
                self.sorted_members()
                    .into_iter()
                    .map(|member| (member.key.clone(), member.value.respelt(spell))),
            ),
            JsonKind::Number(text) => JsonKind::Number(spell(text).map_or(text.clone(), Into::into)).into(),
            _ => self.clone(),
        }
    }
}

fn shortest(number: &str) -> Option<String> {
    let (sign, unsigned) = number.split_at(number.starts_with('-').into());
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all = [whole, fraction].concat();
    let digits = all.trim_matches('0');
    let trailing_zeros = all.len() - all.trim_end_matches('0').len();
    let power = i64::from(exponent.parse::<i32>().ok()?) + trailing_zeros as i64 - fraction.len() as i64;
    let (point, zeros) = (digits.len() as i64 + power, |count: i64| "0".repeat(count as usize));
    Some(match power {
        _ if digits.is_empty() => "0".into(),
        _ if power > MOST_ZEROS || point < -MOST_ZEROS => format!("{sign}{digits}e{power}"),
        0.. => format!("{sign}{digits}{}", zeros(power)),
        _ if point <= 0 => format!("{sign}0.{}{digits}", zeros(-point)),
        _ => format!("{sign}{}.{}", &digits[..point as usize], &digits[point as usize..]),
    })
}

#[cfg(test)]
mod tests {
    use super::Json;

    #[test]
    fn each_number_has_one_spelling_and_keeps_its_digits() {
        for (spellings, canonical) in [
            ("3 3.0 03 30e-1 0.3E+1", "3"),
            ("0 -0 0.00 0e999", "0"),
            ("-1200 -1.2e3", "-1200"),
            ("12.50 125e-1", "12.5"),
            ("0.00000001 1e-8", "0.00000001"),
            ("18446744073709551617.0", "18446744073709551617"),
            ("1.5e400 150e398", "15e399"),
            ("-2.5e-400", "-25e-401"),
            ("1e99999999999", "1e99999999999"),
        ] {
            for spelling in spellings.split(' ').chain([canonical]) {
                assert_eq!(Json::parse(spelling).unwrap().canonical().to_string(), canonical, "{spelling}");
            }
        }
    }
}
