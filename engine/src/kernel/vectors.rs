//! Which vector instructions the kernels run on.

use fearless_simd::Level;

/// Which vector instructions to use. Maps are the same with all of them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Vectors {
    /// The widest that the processor has, found at run time.
    #[default]
    Widest,
    /// The same, but AVX2 in place of AVX-512.
    UpTo256Bits,
    /// Only those that every processor of the target has.
    Baseline,
}

impl Vectors {
    pub(crate) fn level(self) -> Level {
        match self {
            Self::Baseline => Level::baseline(),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::UpTo256Bits => Level::new().as_avx2().map_or_else(Level::new, Level::Avx2),
            _ => Level::new(),
        }
    }
}

/// Whether one instruction permutes 64 bytes.
#[inline(always)]
pub fn permutes_whole_registers(level: Level) -> bool {
    match level {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx512(_) => true,
        _ => false,
    }
}

/// Whether this is an x86 processor too old for AVX2, for which only the general loop is compiled.
#[inline(always)]
pub fn is_narrow(level: Level) -> bool {
    match level {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        _ if level.as_avx2().is_none() => true,
        _ => false,
    }
}
