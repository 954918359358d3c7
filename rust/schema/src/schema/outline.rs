//! Which beans a schema spells out. Inlining a cyclic graph in full would never end, and every byte
//! of a schema takes up the model's context. Values below a cut are checked all the same.

use crate::model::{Bean, Model, Type};
use crate::scalar::Scalar;

const MAX_LEVELS: usize = 8;
/// How often a bean is spelt out inside itself, counting the outermost.
const MAX_RECURRENCE: usize = 2;
/// Roughly, in bytes. The arguments and their own beans are spelt out even if they exceed it.
const BUDGET: usize = 16 * 1024;
const PROPERTY_WEIGHT: usize = 40;
const BEAN_WEIGHT: usize = 120;

pub(super) struct Outline {
    levels: usize,
    /// The beans that enclose the current place.
    path: Vec<usize>,
}

impl Outline {
    /// As many whole levels as fit the budget, so that no branch is starved by an earlier one.
    pub(super) fn fitting(model: &Model) -> Self {
        let of = |levels| Self { levels, path: Vec::new() };
        let fits = |&levels: &usize| of(levels).spend_on_bean(model, model.root(), BUDGET).is_some();
        of((2..=MAX_LEVELS).take_while(fits).last().unwrap_or(1))
    }

    /// Steps into a bean, unless the schema is cut here.
    pub(super) fn enter(&mut self, bean: usize) -> bool {
        let recurrence = self.path.iter().filter(|&&outer| outer == bean).count();
        let is_spelt_out = self.path.len() < self.levels && recurrence < MAX_RECURRENCE;
        if is_spelt_out {
            self.path.push(bean);
        }
        is_spelt_out
    }

    pub(super) fn leave(&mut self) {
        self.path.pop();
    }

    pub(super) fn is_inside(&self, bean: usize) -> bool {
        self.path.contains(&bean)
    }

    /// What is left of the budget, or `None` as soon as it runs out.
    fn spend_on_bean(&mut self, model: &Model, bean: &Bean, budget: usize) -> Option<usize> {
        bean.properties.iter().try_fold(budget, |budget, property| {
            let text = property.name.len() + property.description.as_ref().map_or(0, String::len);
            self.spend(model, &property.of, budget.checked_sub(PROPERTY_WEIGHT + text)?)
        })
    }

    fn spend(&mut self, model: &Model, of: &Type, budget: usize) -> Option<usize> {
        match of {
            Type::Scalar(Scalar::Choice(choices)) => {
                budget.checked_sub(choices.iter().map(|choice| choice.label.len() + 3).sum())
            }
            Type::Scalar(_) | Type::Any { .. } => Some(budget),
            Type::List(list) => self.spend(model, &list.items, budget.checked_sub(PROPERTY_WEIGHT)?),
            Type::Map(map) => self.spend(model, &map.items, budget.checked_sub(PROPERTY_WEIGHT)?),
            Type::Bean(index) if self.enter(*index) => {
                let left = self.spend_on_bean(model, &model.beans[*index], budget);
                self.leave();
                left
            }
            Type::Bean(_) => budget.checked_sub(BEAN_WEIGHT),
        }
    }
}
