//! The layers, from a batch of statement trees to unit vectors. Training and use share them, and
//! so do the two sides of a pair.

use candle_core::{Device, Result, Tensor};
use serde::{Deserialize, Serialize};

use super::batch::Batch;
use super::ops::{Direction, encode, gru, max_pool};

/// The widths of the layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::Args)]
pub struct Widths {
    /// The width of a word's and a statement's vector.
    #[arg(long = "statement-width", value_name = "N", default_value_t = Widths::default().statement)]
    pub statement: usize,
    /// The width of the GRU's state, in each direction.
    #[arg(long = "state-width", value_name = "N", default_value_t = Widths::default().state)]
    pub state: usize,
    /// The width of an embedding.
    #[arg(long = "embedding-width", value_name = "N", default_value_t = Widths::default().embedding)]
    pub embedding: usize,
}

impl Default for Widths {
    fn default() -> Widths {
        Widths { statement: 192, state: 128, embedding: 384 }
    }
}

impl Widths {
    const RANGE: std::ops::RangeInclusive<usize> = 1..=2048;

    pub fn check(self) -> anyhow::Result<()> {
        let fit =
            [self.statement, self.state, self.embedding].iter().all(|width| Widths::RANGE.contains(width));
        anyhow::ensure!(
            fit,
            "a layer's width must be from {} to {}",
            Widths::RANGE.start(),
            Widths::RANGE.end()
        );
        Ok(())
    }

    fn features(self) -> usize {
        2 * self.state + self.statement
    }
}

/// The network's tensors, in the order in which they are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Table,
    Tree,
    ForwardInput,
    ForwardState,
    ForwardBias,
    BackwardInput,
    BackwardState,
    BackwardBias,
    Projection,
    /// With `JudgeBias`, the classifier that cross-entropy trains.
    Judge,
    JudgeBias,
    /// With `Deviation`, running statistics of the features. No gradient reaches them.
    Mean,
    Deviation,
}

impl Part {
    pub const ALL: [Part; 13] = {
        use Part::*;
        [
            Table,
            Tree,
            ForwardInput,
            ForwardState,
            ForwardBias,
            BackwardInput,
            BackwardState,
            BackwardBias,
            Projection,
            Judge,
            JudgeBias,
            Mean,
            Deviation,
        ]
    };

    pub fn shape(self, widths: Widths, table_height: usize) -> (usize, usize) {
        let gates = 3 * widths.state;
        match self {
            Part::Table => (table_height, widths.statement),
            Part::Tree => (2 * widths.statement, widths.statement),
            Part::ForwardInput | Part::BackwardInput => (widths.statement, gates),
            Part::ForwardState | Part::BackwardState => (widths.state, gates),
            Part::ForwardBias | Part::BackwardBias => (1, gates),
            Part::Projection => (widths.features(), widths.embedding),
            Part::Judge => (widths.embedding, 1),
            Part::JudgeBias => (1, 1),
            Part::Mean | Part::Deviation => (1, widths.features()),
        }
    }
}

/// One tensor for each [`Part`].
pub struct Network(pub Vec<Tensor>);

impl std::ops::Index<Part> for Network {
    type Output = Tensor;

    fn index(&self, part: Part) -> &Tensor {
        &self.0[part as usize]
    }
}

impl Network {
    pub fn new(widths: Widths, table_height: usize, values: Vec<Vec<f32>>) -> Result<Network> {
        if values.len() != Part::ALL.len() {
            candle_core::bail!("the wrong number of tensors");
        }
        let tensor = |(part, values): (&Part, Vec<f32>)| {
            // candle checks the number of values only when it reshapes them.
            let count = values.len();
            Tensor::from_vec(values, count, &Device::Cpu)?.reshape(part.shape(widths, table_height))
        };
        Part::ALL.iter().zip(values).map(tensor).collect::<Result<_>>().map(Network)
    }

    pub fn values(&self) -> Result<Vec<Vec<f32>>> {
        self.0.iter().map(|tensor| tensor.flatten_all()?.to_vec1()).collect()
    }

    /// For each text, the greatest states of the GRU in both directions, and the greatest statement.
    pub fn features(&self, batch: &Batch) -> Result<Tensor> {
        use Part::*;
        let nodes = encode(&self[Table], &self[Tree], &batch.levels)?;
        let statements = max_pool(&nodes, &batch.statements)?;
        let read = |direction, [input, state, bias]: [Part; 3]| {
            let projected = statements.matmul(&self[input])?;
            max_pool(
                &gru(&projected, &self[state], &self[bias], &batch.steps, direction)?,
                &batch.steps.states,
            )
        };
        let forward = read(Direction::Forward, [ForwardInput, ForwardState, ForwardBias])?;
        let backward = read(Direction::Backward, [BackwardInput, BackwardState, BackwardBias])?;
        Tensor::cat(&[forward, backward, max_pool(&statements, &batch.texts)?], 1)
    }

    /// Standardised features to unit vectors.
    pub fn project(&self, standardised: &Tensor) -> Result<Tensor> {
        let vectors = standardised.matmul(&self[Part::Projection])?;
        vectors.broadcast_div(&lengths(&vectors)?)
    }

    pub fn embed(&self, batch: &Batch) -> Result<Tensor> {
        self.project(&standardise(&self.features(batch)?, &self[Part::Mean], &self[Part::Deviation])?)
    }
}

pub fn standardise(features: &Tensor, mean: &Tensor, deviation: &Tensor) -> Result<Tensor> {
    features.broadcast_sub(mean)?.broadcast_div(deviation)
}

/// The length of each row, as a column. The root of exactly 0 would have no gradient.
pub fn lengths(rows: &Tensor) -> Result<Tensor> {
    (rows.sqr()?.sum_keepdim(1)? + 1e-8)?.sqrt()
}
