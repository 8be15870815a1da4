//! Whole numbers, also where NumPy, pandas, R or a spreadsheet has written them as floats.

/// From here on, a float cannot hold every whole number.
const EXACT_LIMIT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Float {
    Whole(i64),
    /// Some of its digits were never written.
    Rounded,
    Fraction,
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Reads `4.`, `4453.0` or `4.453e+03`. With no point and no sign, `4e3` is a move and a square.
pub fn read_float(word: &str) -> Option<Float> {
    let unsigned = word.strip_prefix(['-', '+']).unwrap_or(word);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit()) || !unsigned.contains(['.', '+', '-']) {
        return None;
    }
    let value: f64 = word.parse().ok()?;
    let written_digits = unsigned.bytes().take_while(|byte| !b"eE".contains(byte)).filter(u8::is_ascii_digit).count();
    let needed_digits = (value.abs() as u64).checked_ilog10().map_or(1, |power| power as usize + 1);
    Some(if value.abs() >= EXACT_LIMIT || written_digits < needed_digits {
        Float::Rounded
    } else if value.fract() == 0.0 {
        Float::Whole(value as i64)
    } else {
        Float::Fraction
    })
}

/// Reads one field as a whole number. It may have a typeset minus sign, or a decimal comma.
pub fn whole_number(word: &str) -> Option<i64> {
    if let Ok(number) = word.parse() {
        return Some(number);
    }
    if word.contains(['−', '–', ',']) {
        return whole_number(&word.replace(['−', '–'], "-").replace(',', "."));
    }
    match read_float(word)? {
        Float::Whole(number) => Some(number),
        Float::Rounded | Float::Fraction => None,
    }
}
