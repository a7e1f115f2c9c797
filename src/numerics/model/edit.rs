//! Edits of a model's tree.
//!
//! Each gives the model that its own written text would parse to, or an error. So an edit forgets fitted values:
//! to carry them over, edit [`Model::started`] or [`Model::fixed`].

use super::argument::Argument;
use super::definition::{Model, Part, Piece};
use super::draft::Draft;
use super::formula::{Formula, Scope, needs_groups};
use super::ids::ParamId;
use super::path::Path;
use super::print::Style;
use crate::error::{Error, Result};
use crate::numerics::data::{Data, Transform, Variable, categories};
use crate::numerics::kernel::Kernel;
use crate::numerics::likelihood::Likelihood;
use crate::numerics::param::{Param, Role, Written};
use crate::text::printable;

/// Edits of the structure.
impl Model {
    /// This kernel about the data's level, with the implied likelihood.
    pub fn of_kernel(kernel: Kernel, data: &Data) -> Result<Self> {
        Self::empty(data).with_kernel(kernel)
    }

    pub fn with_kernel(&self, kernel: Kernel) -> Result<Self> {
        let mut model = self.clone();
        model.kernel = kernel;
        model.rebuilt()
    }

    /// `None` stands for the data's level.
    pub fn with_mean(&self, mean: Option<Formula>) -> Result<Self> {
        if let Some(mean) = &mean
            && mean.inputs_needed() > self.inputs.len()
        {
            return Err(Error::usage("the formula is of an unknown input"));
        }
        let mut model = self.clone();
        model.mean = mean;
        if model.likelihood.link().is_some() {
            model.rescale_mean();
        }
        model.rebuilt()
    }

    /// `None` stands for the implied one.
    pub fn with_likelihood(&self, likelihood: Option<Likelihood>) -> Result<Self> {
        let mut model = self.clone();
        model.set_likelihood(likelihood);
        model.rebuilt()
    }

    /// Shares one of the formula's symbols, or lets it differ among the groups of the formula's category, or of the first.
    pub fn with_scope(&self, symbol: &str, scope: Scope) -> Result<Self> {
        let unknown = || Error::usage("only a formula's parameters can differ among groups");
        let formula = self.mean.as_ref().ok_or_else(unknown)?;
        let symbols = formula.symbols();
        let mut scopes: Vec<Scope> = symbols.iter().map(|it| it.scope).collect();
        let index = symbols.iter().position(|it| it.name == symbol);
        scopes[index.ok_or_else(unknown)?] = scope;
        let own = formula.grouping.as_ref().map(|grouping| grouping.input);
        let input = own.or(categories(&self.inputs).next());
        let input = input.ok_or_else(|| needs_groups("this"))?;
        self.with_mean(Some(formula.with_scopes(
            &scopes,
            input,
            &self.inputs[input],
        )?))
    }

    /// k → k + addend
    pub fn with_addend(&self, addend: Kernel) -> Result<Self> {
        self.with_kernel(Kernel::sum(vec![self.kernel.clone(), addend]))
    }

    /// m → m + addend. A mean that reads no input gives way.
    pub fn with_formula_added(&self, addend: Draft, data: &Data) -> Result<Self> {
        let varies = self.mean.as_ref().is_some_and(Formula::uses_inputs);
        let own = self
            .part_text(Part::Mean, Style::Written)
            .filter(|_| varies);
        let sum = match own.as_deref().and_then(Draft::parse) {
            Some(own) => own.plus(addend, &data.inputs),
            None => addend,
        };
        self.with_piece(Piece::parse(&sum.text(), data)?)
    }

    /// Adds a kernel, or sets the mean or the likelihood.
    pub fn with_piece(&self, piece: Piece) -> Result<Self> {
        match piece {
            Piece::Mean(mean) => self.with_mean(Some(mean)),
            Piece::Kernel(kernel) => self.with_addend(kernel),
            Piece::Likelihood(likelihood) => self.with_likelihood(Some(likelihood)),
        }
    }

    /// node → node × factor
    pub fn with_factor(&self, path: &Path, factor: Kernel) -> Result<Self> {
        self.with_node(path, |node| Kernel::product(vec![node.clone(), factor]))
    }

    /// node → replacement
    pub fn with_replacement(&self, path: &Path, replacement: Kernel) -> Result<Self> {
        self.with_node(path, |_| replacement)
    }

    /// A product keeps its other factors, and a switch becomes its other side.
    pub fn without(&self, path: &Path) -> Result<Self> {
        self.with_replacement(path, Kernel::sum(Vec::new()))
    }

    /// A model that is left with no part becomes Gaussian noise.
    pub fn without_part(&self, part: Part) -> Result<Self> {
        match part {
            Part::Logs => self.without_logs(),
            Part::Mean => self.with_mean(None),
            Part::Addend(index) => self.without(&Path::addend(index)),
            Part::Likelihood => self.with_likelihood(None),
        }
    }

    fn without_logs(&self) -> Result<Self> {
        let mut model = self.clone();
        for (input, _) in std::mem::take(&mut model.logs).inputs {
            model.inputs[input].transform = Transform::Identity;
        }
        if self.logs.output.is_some() {
            model.output = Transform::Identity;
        }
        model.rescale_mean();
        model.rebuilt()
    }

    fn with_node(&self, path: &Path, change: impl FnOnce(&Kernel) -> Kernel) -> Result<Self> {
        let mut model = self.clone();
        let Some(node) = path.follow(&mut model.kernel) else {
            return Err(Error::usage("the model has no such term"));
        };
        *node = change(node);
        model.rebuilt()
    }
}

/// Edits of one parameter.
impl Model {
    /// Holds it at `value`.
    pub fn with_fixed(&self, id: ParamId, value: f64) -> Result<Self> {
        self.with_rule(id, Written::fixed(value))
    }

    /// Fixes it, frees it, or gives it a start, bounds or a prior.
    pub fn with_rule(&self, id: ParamId, rule: Written) -> Result<Self> {
        let objection = rule.objection(self.known_param(id)?.role);
        self.refuse(id, objection)?;
        let mut model = self.clone();
        if let Some(param) = model.param_mut(id) {
            param.rewrite(rule);
        }
        model.rebuilt()
    }

    /// Reads a rule for it, such as `2`, `~2`, `1..5` or `lognormal(2, 0.5)`.
    pub fn parse_rule(&self, id: ParamId, text: &str) -> Result<Written> {
        let param = self.known_param(id)?;
        let argument = Argument::parse_rule(text, &param.name)?;
        self.refuse(id, argument.objection(param.role, self.can_be_time(param)))?;
        Ok(argument.rules[0])
    }

    fn can_be_time(&self, param: &Param) -> bool {
        match param.input {
            Some(input) => param.shown_as.has_input_units() && self.inputs[input].is_time(),
            None => matches!(param.role, Role::Free) && self.inputs.iter().any(Variable::is_time),
        }
    }

    fn known_param(&self, id: ParamId) -> Result<&Param> {
        let unknown = || Error::usage("the model has no such parameter");
        self.param(id).ok_or_else(unknown)
    }

    /// Fails with the objection, if there is one, after the parameter's name.
    fn refuse(&self, id: ParamId, objection: Option<String>) -> Result<()> {
        let Some(objection) = objection else {
            return Ok(());
        };
        let name = self.param_name(id).unwrap_or_default();
        Err(Error::usage(format!("{} {objection}", printable(&name))))
    }
}

/// Carrying values over.
impl Model {
    /// With each learned value written as its start.
    pub fn started(&self) -> Self {
        let mut model = self.clone();
        for param in model.learned_mut() {
            param.start_at(param.value);
        }
        model
    }

    /// With each learned value written as fixed.
    pub fn fixed(&self) -> Self {
        let mut model = self.clone();
        for param in model.learned_mut() {
            param.fix(param.value);
        }
        model
    }

    /// The model as it was before it met any data: its structure and its written rules alone.
    pub fn as_written(&self) -> Result<Self> {
        self.clone().rebuilt()
    }
}
