//! A colour, as recipes and the names of tiles write it.

use std::fmt;
use std::str::FromStr;

use crate::base::words::as_text;

/// Red, green, blue and alpha, written `#rrggbb`, `#rrggbbaa` or `#rgb`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    /// One of a series in which each colour is far from those just before it.
    pub(crate) fn distinct(index: u16) -> Self {
        let hue = (f32::from(index) * 0.618_034 + 0.58).fract() * 6.0;
        let shade = [200.0, 150.0, 110.0][usize::from(index) % 3];
        let part = |shift: f32| (55.0 + shade * (((hue + shift) % 6.0 - 3.0).abs() - 1.0).clamp(0.15, 1.0)) as u8;
        Self([part(0.0), part(4.0), part(2.0), 255])
    }
}

impl FromStr for Colour {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let digits: Option<Vec<u8>> =
            text.trim_start_matches('#').chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect();
        match digits.as_deref() {
            Some(&[red, green, blue]) => Ok(Self([red * 17, green * 17, blue * 17, 255])),
            Some(digits) if matches!(digits.len(), 6 | 8) => {
                Ok(Self([0, 2, 4, 6].map(|at| digits.get(at).map_or(255, |high| high * 16 + digits[at + 1]))))
            }
            _ => Err(format!("`{text}` is not a colour: write it as #rrggbb")),
        }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = &self.0[..if self.0[3] == 255 { 3 } else { 4 }];
        out.write_str("#")?;
        shown.iter().try_for_each(|part| write!(out, "{part:02x}"))
    }
}

as_text!(Colour, "");
