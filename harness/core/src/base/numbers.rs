//! Arithmetic that the standard library lacks.

/// The greatest common divisor. That of 0 and any number is that number.
pub fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}
