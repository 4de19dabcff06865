//! The dot product of bytes, for which x86 has instructions that the portable vectors do not reach.

use fearless_simd::prelude::*;
use fearless_simd::{i8x64, i16x32, i32x16};

/// Adds to each sum the products of its four inputs and weights. No input may be negative.
#[inline(always)]
pub fn add_byte_products<S: Simd>(simd: S, sums: i32x16<S>, inputs: i8x64<S>, weights: i8x64<S>) -> i32x16<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = simd.level().as_avx512() {
        return x86::vnni(avx512, (*sums).simd_into(avx512), *inputs, *weights).to_array().simd_into(simd);
    }
    sums + pair_sums(simd, inputs, weights).pairwise_widening_add()
}

/// Such sums, of which only the low 16 bits count. Without VNNI, that halves the multiplications.
#[derive(Clone, Copy)]
pub struct ShortSums<S: Simd>(i32x16<S>);

impl<S: Simd> ShortSums<S> {
    /// Sums of nothing.
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self(i32x16::splat(simd, 0))
    }

    /// The same as [`add_byte_products`].
    #[inline(always)]
    pub fn add(&mut self, simd: S, inputs: i8x64<S>, weights: i8x64<S>) {
        self.0 = if has_vnni(simd) {
            add_byte_products(simd, self.0, inputs, weights)
        } else {
            (self.0.bitcast::<i16x32<S>>() + pair_sums(simd, inputs, weights)).bitcast()
        }
    }

    /// These sums and some others together, wrapped into the range of an `i16`.
    #[inline(always)]
    pub fn total(self, simd: S, others: Self) -> i32x16<S> {
        let sums = if has_vnni(simd) {
            self.0 + others.0
        } else {
            (self.0.bitcast::<i16x32<S>>() + others.0.bitcast::<i16x32<S>>()).pairwise_widening_add()
        };
        sums << 16 >> 16
    }
}

#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn has_vnni<S: Simd>(simd: S) -> bool {
    cfg_select! {
        target_arch = "x86_64" => simd.level().as_avx512().is_some(),
        _ => false,
    }
}

/// The sum of each two neighbouring products, which fits as the inputs are below 128.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn pair_sums<S: Simd>(simd: S, inputs: i8x64<S>, weights: i8x64<S>) -> i16x32<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        let ((low_inputs, high_inputs), (low_weights, high_weights)) = (inputs.split(), weights.split());
        let low = x86::pair_sums(avx2, *low_inputs, *low_weights);
        return low.combine(x86::pair_sums(avx2, *high_inputs, *high_weights)).to_array().simd_into(simd);
    }
    let (inputs, weights) = (inputs.bitcast::<i16x32<S>>(), weights.bitcast::<i16x32<S>>());
    (inputs & 0xff) * (weights << 8 >> 8) + (inputs >> 8) * (weights >> 8)
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{_mm256_maddubs_epi16, _mm512_dpbusd_epi32};

    use fearless_simd::prelude::*;
    use fearless_simd::{Avx2, Avx512, i16x16, i32x16, kernel};

    kernel!(
        #[inline(always)]
        pub fn vnni(avx512: Avx512, sums: i32x16<Avx512>, inputs: [i8; 64], weights: [i8; 64]) -> i32x16<Avx512> {
            _mm512_dpbusd_epi32(sums.into(), bytemuck::cast(inputs), bytemuck::cast(weights)).simd_into(avx512)
        }
    );

    kernel!(
        #[inline(always)]
        pub fn pair_sums(avx2: Avx2, inputs: [i8; 32], weights: [i8; 32]) -> i16x16<Avx2> {
            _mm256_maddubs_epi16(bytemuck::cast(inputs), bytemuck::cast(weights)).simd_into(avx2)
        }
    );
}

#[test]
fn short_sums_wrap_alike_on_every_cpu_level() {
    let inputs: [i8; 64] = std::array::from_fn(|lane| 127 - lane as i8);
    let weights: [i8; 64] = std::array::from_fn(|lane| (4 * lane as i32 - 127) as i8);
    let product = |lane: usize| i32::from(inputs[lane]) * i32::from(weights[lane]);
    let exact: [i32; 16] = std::array::from_fn(|sum| 6 * (4 * sum..4 * sum + 4).map(product).sum::<i32>());
    for cpu in super::CpuLevel::available() {
        let total = fearless_simd::dispatch!(cpu.token(), simd => {
            let mut sums = ShortSums::new(simd);
            (0..3).for_each(|_| sums.add(simd, inputs.simd_into(simd), weights.simd_into(simd)));
            sums.total(simd, sums).to_array()
        });
        assert_eq!(total, exact.map(|sum| i32::from(sum as i16)), "{cpu}");
    }
}
