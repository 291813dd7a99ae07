//! The encoder of Devlin et al. (2019), as Hugging Face's `BertModel` stores it. Most small models
//! for sentences are of this kind.

use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;

use super::failure;
use crate::model::Result;

/// Of `config.json`.
#[derive(Deserialize)]
pub struct Config {
    model_type: String,
    hidden_act: String,
    hidden_size: usize,
    intermediate_size: usize,
    layer_norm_eps: f32,
    max_position_embeddings: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    type_vocab_size: usize,
    vocab_size: usize,
}

pub struct Bert {
    config: Config,
    /// A text's vector is that of its first token, and not the mean of all.
    pools_first: bool,
    words: Array2<f32>,
    positions: Array2<f32>,
    segment: Array1<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    mix: Linear,
    mix_norm: Norm,
    widen: Linear,
    narrow: Linear,
    norm: Norm,
}

struct Linear {
    weight: Array2<f32>,
    bias: Array1<f32>,
}

struct Norm {
    weight: Array1<f32>,
    bias: Array1<f32>,
    epsilon: f32,
}

struct Weights<'w>(SafeTensors<'w>);

impl Weights<'_> {
    fn numbers(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        let tensor = self
            .0
            .tensor(name)
            .or_else(|_| self.0.tensor(&format!("bert.{name}")));
        match tensor {
            Ok(tensor) if tensor.dtype() == Dtype::F32 && tensor.shape() == shape => {
                Ok(bytemuck::pod_collect_to_vec(tensor.data()))
            }
            _ => Err(failure(format!(
                "its weights lack `{name}` as {shape:?} 32-bit numbers"
            ))),
        }
    }

    fn matrix(&self, name: &str, rows: usize, columns: usize) -> Result<Array2<f32>> {
        let numbers = self.numbers(&format!("{name}.weight"), &[rows, columns])?;
        Ok(Array2::from_shape_vec((rows, columns), numbers).expect("the shape was checked"))
    }

    fn linear(&self, name: &str, outputs: usize, inputs: usize) -> Result<Linear> {
        Ok(Linear {
            weight: self.matrix(name, outputs, inputs)?,
            bias: self.numbers(&format!("{name}.bias"), &[outputs])?.into(),
        })
    }

    fn norm(&self, name: &str, config: &Config) -> Result<Norm> {
        let part = |part| self.numbers(&format!("{name}.LayerNorm.{part}"), &[config.hidden_size]);
        Ok(Norm {
            weight: part("weight")?.into(),
            bias: part("bias")?.into(),
            epsilon: config.layer_norm_eps,
        })
    }
}

impl Bert {
    pub fn new(config: Config, weights: &[u8], pools_first: bool) -> Result<Bert> {
        let (width, inner) = (config.hidden_size, config.intermediate_size);
        let heads = config.num_attention_heads;
        let is_sound = width > 0 && width.is_multiple_of(heads) && config.type_vocab_size > 0;
        if config.model_type != "bert" || !config.hidden_act.starts_with("gelu") || !is_sound {
            return Err(failure("it is not a BERT model"));
        }
        let weights = SafeTensors::deserialize(weights);
        let weights = Weights(
            weights.map_err(|cause| failure(format!("its weights are unreadable: {cause}")))?,
        );
        let layer = |number: usize| {
            let name = |part: &str| format!("encoder.layer.{number}.{part}");
            Ok(Layer {
                query: weights.linear(&name("attention.self.query"), width, width)?,
                key: weights.linear(&name("attention.self.key"), width, width)?,
                value: weights.linear(&name("attention.self.value"), width, width)?,
                mix: weights.linear(&name("attention.output.dense"), width, width)?,
                mix_norm: weights.norm(&name("attention.output"), &config)?,
                widen: weights.linear(&name("intermediate.dense"), inner, width)?,
                narrow: weights.linear(&name("output.dense"), width, inner)?,
                norm: weights.norm(&name("output"), &config)?,
            })
        };
        let table = |name: &str, rows| {
            weights.matrix(&format!("embeddings.{name}_embeddings"), rows, width)
        };
        Ok(Bert {
            pools_first,
            words: table("word", config.vocab_size)?,
            positions: table("position", config.max_position_embeddings)?,
            segment: table("token_type", config.type_vocab_size)?
                .row(0)
                .to_owned(),
            norm: weights.norm("embeddings", &config)?,
            layers: (0..config.num_hidden_layers)
                .map(layer)
                .collect::<Result<_>>()?,
            config,
        })
    }

    pub fn width(&self) -> usize {
        self.config.hidden_size
    }

    pub fn max_tokens(&self) -> usize {
        self.config.max_position_embeddings
    }

    pub fn vocabulary_size(&self) -> usize {
        self.config.vocab_size
    }

    /// A vector of length 1 for each text. Their tokens are the rows of one matrix, with no padding.
    pub fn embed(&self, texts: &[Vec<u32>]) -> Vec<Vec<f32>> {
        let tokens = Vec::from_iter(texts.iter().flatten().map(|&token| token as usize));
        let positions = Vec::from_iter(texts.iter().flat_map(|text| 0..text.len()));
        let mut end = 0;
        let spans = Vec::from_iter(texts.iter().map(|text| {
            end += text.len();
            end - text.len()..end
        }));
        let embedded =
            self.words.select(Axis(0), &tokens) + self.positions.select(Axis(0), &positions);
        let mut state = self.norm.apply(embedded + &self.segment);
        let head_width = self.width() / self.config.num_attention_heads;
        for layer in &self.layers {
            let [query, key, value] =
                [&layer.query, &layer.key, &layer.value].map(|it| it.apply(&state));
            let mut attended = Array2::zeros(state.raw_dim());
            for span in &spans {
                for head in (0..self.width()).step_by(head_width) {
                    let part = s![span.clone(), head..head + head_width];
                    let output = attend(query.slice(part), key.slice(part), value.slice(part));
                    attended.slice_mut(part).assign(&output);
                }
            }
            state = layer.mix_norm.apply(layer.mix.apply(&attended) + &state);
            let wide = layer.widen.apply(&state).mapv_into(gelu);
            state = layer.norm.apply(layer.narrow.apply(&wide) + &state);
        }
        let vectors = spans.into_iter().map(|span| {
            let end = if self.pools_first {
                span.start + 1
            } else {
                span.end
            };
            let sum = state.slice(s![span.start..end, ..]).sum_axis(Axis(0));
            (&sum / sum.dot(&sum).sqrt()).to_vec()
        });
        vectors.collect()
    }
}

fn attend(query: ArrayView2<f32>, key: ArrayView2<f32>, value: ArrayView2<f32>) -> Array2<f32> {
    let mut weights = query.dot(&key.t()) / (query.ncols() as f32).sqrt();
    for mut row in weights.rows_mut() {
        let top = row.fold(f32::MIN, |top, &weight| top.max(weight));
        row.mapv_inplace(|weight| (weight - top).exp());
        row /= row.sum();
    }
    weights.dot(&value)
}

/// The usual approximation by `tanh`, written with one `exp`.
fn gelu(x: f32) -> f32 {
    x / (1.0 + (-1.595_769 * (x + 0.044_715 * x * x * x)).exp())
}

impl Linear {
    fn apply(&self, input: &Array2<f32>) -> Array2<f32> {
        input.dot(&self.weight.t()) + &self.bias
    }
}

impl Norm {
    fn apply(&self, mut input: Array2<f32>) -> Array2<f32> {
        for mut row in input.rows_mut() {
            let count = row.len() as f32;
            row -= row.sum() / count;
            row /= (row.dot(&row) / count + self.epsilon).sqrt();
        }
        input * &self.weight + &self.bias
    }
}
