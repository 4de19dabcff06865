//! The dot product of bytes, for which x86 has instructions that the portable vectors do not reach.

use fearless_simd::prelude::*;
use fearless_simd::{i8x64, i16x32, i32x16};

/// Adds to each sum the products of its four inputs and weights. No input may be negative.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn add_byte_products<S: Simd>(simd: S, sums: i32x16<S>, inputs: i8x64<S>, weights: i8x64<S>) -> i32x16<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = simd.level().as_avx512() {
        return x86::vnni(avx512, (*sums).simd_into(avx512), *inputs, *weights).to_array().simd_into(simd);
    } else if let Some(avx2) = simd.level().as_avx2() {
        let ((low_inputs, high_inputs), (low_weights, high_weights)) = (inputs.split(), weights.split());
        let low = x86::pair_sums(avx2, *low_inputs, *low_weights);
        let pairs: i16x32<S> =
            low.combine(x86::pair_sums(avx2, *high_inputs, *high_weights)).to_array().simd_into(simd);
        return sums + pairs.pairwise_widening_add();
    }
    let (inputs, weights) = (inputs.bitcast::<i16x32<S>>(), weights.bitcast::<i16x32<S>>());
    sums + (inputs & 0xff).pairwise_dot_product(weights << 8 >> 8) + (inputs >> 8).pairwise_dot_product(weights >> 8)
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

    // Inputs below 128 keep the sum of two products from saturating.
    kernel!(
        #[inline(always)]
        pub fn pair_sums(avx2: Avx2, inputs: [i8; 32], weights: [i8; 32]) -> i16x16<Avx2> {
            _mm256_maddubs_epi16(bytemuck::cast(inputs), bytemuck::cast(weights)).simd_into(avx2)
        }
    );
}
