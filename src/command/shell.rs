//! The `krige fit` call that makes a user's choices again.

use super::flag::flag;
use super::quote::shell_word;
use crate::error::Setting;
use crate::plot::FigureOptions;
use crate::study::is_saved_fit;
use crate::study::{Settings, line_ranges};
use crate::table::Override;
use crate::text::csv_quoted;

/// Quoted for a POSIX shell. It names only what differs from the source's defaults, and the columns.
pub fn shell_command(settings: &Settings) -> String {
    let defaults = Settings::for_source(&settings.source);
    let mut call = Call(vec!["krige fit".into(), source_word(&settings.source)]);
    if is_saved_fit(&settings.source) {
        call.0.push("--whole-table".into());
    }
    for (setting, value) in settings.read.overrides() {
        if Override::of(setting).is_some_and(Override::is_switch) {
            call.switch(setting, true);
        } else {
            call.option(flag(setting), &value);
        }
    }
    for definition in &settings.computed {
        call.option(flag(Setting::Computed), definition);
    }
    call.columns(settings, &defaults);
    call.rows(settings);
    call.model(settings, defaults);
    for definition in &settings.derived {
        call.option("--derive", definition);
    }
    call.switch(Setting::LogX, settings.log_x);
    call.switch(Setting::LogY, settings.log_y);
    call.switch(Setting::Integration, settings.integrate);
    call.switch(Setting::PlugIn, settings.plug_in && !settings.integrate);
    call.figure(&settings.figure);
    call.0.join(" ")
}

/// A name that starts with a dash must not be taken for a flag.
fn source_word(source: &str) -> String {
    if source.starts_with('-') && source != "-" {
        shell_word(&format!("./{source}"))
    } else {
        shell_word(source)
    }
}

/// The words so far, each quoted.
struct Call(Vec<String>);

impl Call {
    fn option(&mut self, flag: &str, value: &str) {
        let separator = if value.starts_with('-') { '=' } else { ' ' };
        self.0
            .push(format!("{flag}{separator}{}", shell_word(value)));
    }

    fn switch(&mut self, setting: Setting, is_on: bool) {
        if is_on {
            self.0.push(flag(setting).into());
        }
    }

    fn columns(&mut self, settings: &Settings, defaults: &Settings) {
        let x = flag(Setting::Inputs);
        match settings.x.as_deref() {
            None => {}
            Some([]) => self.option(x, "0"),
            Some(names) if names.iter().any(|name| name.contains(',')) => {
                for name in names {
                    self.option(x, name);
                }
            }
            Some(names) => self.option(x, &names.join(",")),
        }
        if let Some(name) = &settings.y {
            self.option(flag(Setting::Output), name);
        }
        if settings.group.is_some() || defaults.group.is_some() {
            let name = settings.group.as_deref().unwrap_or_default();
            self.option(flag(Setting::Group), name);
        }
        // An empty name drops an example's own error bars, as it does its group.
        if settings.yerr.is_some() || defaults.yerr.is_some() {
            let name = settings.yerr.as_deref().unwrap_or_default();
            self.option(flag(Setting::ErrorBars), name);
        }
        if settings.xerr.is_some() || defaults.xerr.is_some() {
            let name = settings.xerr.as_deref().unwrap_or_default();
            self.option(flag(Setting::XErrorBars), name);
        }
    }

    fn rows(&mut self, settings: &Settings) {
        if let Some(condition) = &settings.condition {
            self.option(flag(Setting::Filter), condition);
        }
        if !settings.excluded.is_empty() {
            self.option(flag(Setting::Exclusions), &line_ranges(&settings.excluded));
        }
        for row in &settings.added {
            let cells: Vec<String> = row
                .iter()
                .map(|cell| csv_quoted(&cell.text()).into())
                .collect();
            self.option("--add", &cells.join(","));
        }
    }

    fn figure(&mut self, figure: &FigureOptions) {
        let size = figure.size.map(String::from).unwrap_or_default();
        let values = [
            ("--title", figure.title.as_str()),
            ("--x-label", figure.x_label_for(None)),
            ("--y-label", figure.y_label.as_str()),
            ("--size", size.as_str()),
        ];
        for (flag, value) in values {
            if !value.is_empty() {
                self.option(flag, value);
            }
        }
        if figure.residuals {
            self.0.push("--residuals".into());
        }
    }

    fn model(&mut self, settings: &Settings, mut defaults: Settings) {
        if settings.model != defaults.model {
            self.option(flag(Setting::Model), &settings.model);
            defaults = defaults.with_new_model(&settings.model);
        }
        if settings.method != defaults.method {
            self.option(flag(Setting::Method), settings.method.name());
        }
        if settings.solver != defaults.solver {
            self.option(flag(Setting::Solver), &settings.solver);
        }
        if settings.seed != defaults.seed {
            self.option("--seed", &settings.seed.to_string());
        }
        if settings.samples != defaults.samples {
            self.option(flag(Setting::Samples), &settings.samples.to_string());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shell_reads_back_every_choice() {
        let mut settings = Settings::for_source("-it's $here.csv");
        settings.read.apply(Setting::Missing, "-999").unwrap();
        settings.x = Some(vec!["a,b".into(), "t (s)".into()]);
        settings.excluded = [3, 7, 8, 9].into();
        settings.added = vec![[-1.0, 2.0, 0.5].map(crate::study::Cell::Number).into()];
        settings.model = "rbf(length~2) * linear".into();
        settings.log_y = true;
        let words = shlex::split(&shell_command(&settings)).unwrap();
        let expected = "krige|fit|./-it's $here.csv|--na=-999|-x|a,b|-x|t (s)|--exclude|3,7-9|\
                        --add=-1,2,0.5|-m|rbf(length~2) * linear|--log-y";
        assert_eq!(words.join("|"), expected);
    }

    #[test]
    fn the_block_and_the_swap_are_repeated() {
        let mut settings = Settings::for_source("plate.csv");
        settings.read.apply(Setting::Block, "2").unwrap();
        settings
            .read
            .apply(Setting::Transpose, Override::ON)
            .unwrap();
        let command = shell_command(&settings);
        assert_eq!(command, "krige fit plate.csv --block 2 --transpose");
    }

    #[test]
    fn control_characters_are_escaped() {
        let command = shell_command(&Settings::for_source("a\x1b"));
        assert_eq!(command, r"krige fit $'\x61\x1b'");
    }
}
