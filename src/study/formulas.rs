//! The user's own named formulas, from a file in their config folder.
//!
//! Their names are spelt out as model text is entered, so no saved fit or printed command needs the file.

use super::config_file::{config_file, config_path, statements};
use crate::error::{Error, Result};
use crate::numerics::model::{
    Average, Draft, Units, is_reserved, is_same_name, spelt_out, unknown_names,
};
use crate::text::printable;

const FILE: &str = "formulas.txt";

#[derive(Clone, Debug, Default)]
pub struct OwnFormulas {
    /// The name of each, and its model text.
    pub named: Vec<(String, String)>,
    /// Why the file, or the first of its lines that was left out, could not be read.
    pub fault: Option<Error>,
}

impl OwnFormulas {
    /// With no file, there are none.
    pub fn in_config_folder() -> Self {
        let within_file = |fault: Error| {
            let path = config_path(FILE).unwrap_or_default();
            fault.within(printable(&path.to_string_lossy()))
        };
        match config_file(FILE, |text| Ok(Self::parse(text))) {
            Ok(None) => Self::default(),
            Ok(Some(Self { named, fault })) => Self {
                named,
                fault: fault.map(within_file),
            },
            Err(fault) => Self {
                named: Vec::new(),
                fault: Some(fault),
            },
        }
    }

    /// Lines of `NAME = FORMULA`, and comments from `#` on.
    pub fn parse(text: &str) -> Self {
        let mut formulas = Self::default();
        for (number, line) in statements(text) {
            if let Err(error) = formulas.define(line) {
                formulas
                    .fault
                    .get_or_insert(error.within(format!("line {number}")));
            }
        }
        formulas
    }

    fn define(&mut self, line: &str) -> Result<()> {
        let (name, formula) = line.split_once('=').unwrap_or_default();
        let name = name.trim();
        if is_reserved(name) || self.find(name).is_some() {
            return Err(Error::usage(format!(
                "the name {} is taken",
                printable(name)
            )));
        }
        let bracketed = format!("{}({formula})", Units::Columns.keyword());
        let draft = Draft::parse(formula).or_else(|| Draft::parse(&bracketed));
        let is_name = name.starts_with(char::is_alphabetic) && unknown_names(name) == [name];
        let Some(draft) = draft.filter(|draft| is_name && draft.is_of_x()) else {
            return Err(Error::usage(
                "write NAME = FORMULA, in terms of x, such as 'arrhenius = a*exp(-b/x)'",
            ));
        };
        self.named.push((name.into(), draft.text()));
        Ok(())
    }

    fn find(&self, name: &str) -> Option<Draft> {
        let (_, text) = self.named.iter().find(|(own, _)| is_same_name(own, name))?;
        Draft::parse(text)
    }

    /// Model text that needs no file. A fault in the file counts only if the text is one name that it lacks.
    pub fn spell_out(&self, text: &str) -> Result<String> {
        if let Ok(Some(average)) = Average::parse(text) {
            let mut spelt = average.clone();
            for member in &mut spelt.members {
                member.text = self.spell_out(&member.text)?;
            }
            return Ok(if spelt == average {
                text.into()
            } else {
                spelt.text()
            });
        }
        if unknown_names(text).is_empty() {
            return Ok(text.into());
        }
        match (spelt_out(text, &|name| self.find(name), &[]), &self.fault) {
            (Some(spelt), _) => Ok(spelt),
            (None, Some(fault)) if !text.contains(['+', '-', '(']) => Err(fault.clone()),
            (None, _) => Ok(text.into()),
        }
    }
}
