//! Arithmetic on rows of numbers. It is inlined, so it takes on the vector width of its caller.

/// A matrix in someone else's memory.
#[derive(Clone, Copy)]
pub struct Matrix<'m> {
    values: &'m [f32],
    shape: [usize; 2],
    strides: [usize; 2],
}

impl<'m> Matrix<'m> {
    pub fn new(values: &'m [f32], width: usize) -> Matrix<'m> {
        Matrix { values, shape: [values.len() / width, width], strides: [width, 1] }
    }

    pub fn transposed(mut self) -> Matrix<'m> {
        self.shape.reverse();
        self.strides.reverse();
        self
    }
}

/// `sum += a × b`, on this thread. candle's own product cannot add in place.
pub fn add_product(sum: &mut [f32], a: Matrix, b: Matrix) {
    let ([height, depth], width) = (a.shape, b.shape[1]);
    assert!(depth == b.shape[0] && sum.len() == height * width);
    let [a_row, a_column] = a.strides.map(|stride| stride as isize);
    let [b_row, b_column] = b.strides.map(|stride| stride as isize);
    // SAFETY: a `Matrix` never reaches past its slice, and the assertion covers `sum`.
    #[rustfmt::skip]
    unsafe {
        gemm::gemm(
            height, width, depth,
            sum.as_mut_ptr(), 1, width as isize, true,
            a.values.as_ptr(), a_column, a_row,
            b.values.as_ptr(), b_column, b_row,
            1.0, 1.0, false, false, false, gemm::Parallelism::None,
        )
    };
}

#[inline(always)]
pub fn row(values: &[f32], at: usize, width: usize) -> &[f32] {
    &values[at * width..][..width]
}

#[inline(always)]
pub fn row_mut(values: &mut [f32], at: usize, width: usize) -> &mut [f32] {
    &mut values[at * width..][..width]
}

#[inline(always)]
pub fn add(sum: &mut [f32], other: &[f32]) {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += other);
}

/// A Padé approximant, within 0.0001. The library's `tanh` cannot be vectorised.
#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    let x = x.clamp(-4.97, 4.97);
    let square = x * x;
    x * (135135.0 + square * (17325.0 + square * (378.0 + square)))
        / (135135.0 + square * (62370.0 + square * (3150.0 + square * 28.0)))
}

#[inline(always)]
pub fn sigmoid(x: f32) -> f32 {
    0.5 + 0.5 * tanh(0.5 * x)
}
