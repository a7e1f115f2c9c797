//! Choosing the block to read, and telling of the lines that this leaves out.

use super::panes::{Pane, may_have_panes, panes_of};
use super::survey::{Block, Survey, survey};
use crate::error::{Error, Message, Remedy, Result, Setting, Warning, WarningKind};
use crate::table::options::{BlockOutline, ReadOptions};
use crate::table::read::records::{Extent, Grid, Position, Window};
use crate::text::{counted, excerpt, line_list};
use std::ops::Range;

/// With no names above them, fewer rows than this are stray lines.
const FEWEST_NAMELESS_ROWS: usize = 3;
/// More labelled rows than this are a table, whatever else they look like.
const MOST_SETTINGS: usize = 500;
/// A warning names this many of the other blocks.
const MOST_BLOCKS_NAMED: usize = 6;

#[derive(Default)]
pub struct Choice {
    /// None to read the whole grid.
    pub window: Option<Window>,
    /// The part of the window to keep, if other tables stand beside it.
    pub pane: Option<Pane>,
    /// Every block that is a table.
    pub outlines: Vec<BlockOutline>,
    /// Among the outlines.
    pub index: usize,
    /// Only the top of the file was surveyed, and the block is taken to run on to the end.
    pub is_provisional: bool,
}

/// Most files are one block, and so are spared a survey of all their lines. Returns nothing if the
/// sample does not end within the block that it would choose.
pub fn choose_from_sample(grid: &Grid, options: &ReadOptions) -> Result<Option<Choice>> {
    if grid.is_all_sampled() || options.block.is_some() || options.transpose {
        return Ok(None);
    }
    let survey = survey(grid, Extent::Sample, options);
    if survey
        .blocks
        .iter()
        .any(|block| may_have_panes(block, grid))
    {
        return Ok(None);
    }
    let mut choice = choose(&survey, grid, options)?;
    choice.is_provisional = true;
    let runs_on = |window: &Window| window.end == Position::END;
    Ok(choice.window.as_ref().is_none_or(runs_on).then_some(choice))
}

pub fn choose_from_all(grid: &Grid, options: &ReadOptions) -> Result<Choice> {
    choose(&survey(grid, Extent::All, options), grid, options)
}

fn choose(survey: &Survey, grid: &Grid, options: &ReadOptions) -> Result<Choice> {
    let blocks = &survey.blocks;
    // Of equals, the first.
    let heaviest = (0..blocks.len())
        .rev()
        .max_by(|&a, &b| blocks[a].weight().total_cmp(&blocks[b].weight()));
    let given_line = options.header.line().max(options.units.line());
    let below_given =
        given_line.and_then(|line| blocks.iter().position(|block| block.last_line > line));
    let is_listed = |&index: &usize| {
        [heaviest, below_given].contains(&Some(index))
            || is_table(&blocks[index], Some(index) < heaviest)
    };
    let listed: Vec<usize> = (0..blocks.len()).filter(is_listed).collect();
    let entries = entries(&listed, blocks, grid, options);
    let place_of = |index: Option<usize>| {
        let own = (0..entries.len())
            .rev()
            .filter(|&place| Some(entries[place].block) == index);
        own.max_by_key(|&place| entries[place].pane.as_ref().map(|pane| pane.cells))
    };
    let place = match options.block {
        Some(number) => given_place(number, entries.len().max(1), options)?,
        None if given_line.is_some() => place_of(below_given).unwrap_or(0),
        // The user has said where the rows end, so they run from the first table to there.
        None if options.footer.is_some() => 0,
        None => place_of(heaviest).unwrap_or(0),
    };
    let Some(chosen) = entries.get(place) else {
        return Ok(Choice::default());
    };
    let index = chosen.block;
    let tables: Vec<&Block> = listed.iter().map(|&index| &blocks[index]).collect();
    let mut window = window_on(&blocks[index], &tables);
    if survey.latest == Some(index) {
        window.end = Position::END;
    }
    if options.footer.is_some() && options.block.is_none() {
        window.gaps.clear();
        window.end = Position::END;
    }
    if options.header.line().is_some() {
        window.top = None;
        window.floor = None;
    }
    let is_cut_otherwise = blocks[index].shape.is_by_blanks != grid.dialect().is_by_blanks();
    // Blanks cut any settings, so those may have won them the vote.
    let is_swayed = grid.dialect().is_by_blanks() && window.floor.is_some();
    window.has_own_delimiter = is_cut_otherwise || is_swayed || tables.len() > 1;
    Ok(Choice {
        window: Some(window),
        pane: chosen.pane.clone(),
        outlines: entries
            .iter()
            .map(|entry| entry.outline(blocks, grid))
            .collect(),
        index: place,
        is_provisional: false,
    })
}

/// Not stray lines, and not settings.
fn is_table(block: &Block, is_above_measurements: bool) -> bool {
    if block.rows > MOST_SETTINGS {
        true
    } else if block.is_named {
        let is_settings = block.is_like_settings() && (is_above_measurements || !block.is_tidy());
        !(is_settings || is_above_measurements && block.rows == 1)
    } else {
        block.rows >= FEWEST_NAMELESS_ROWS && !block.shape.is_labelled
    }
}

fn given_place(number: usize, count: usize, options: &ReadOptions) -> Result<usize> {
    let statement = if options.header.line().is_some() {
        "a header line and a block were both given, and each chooses the table".into()
    } else if (1..=count).contains(&number) {
        return Ok(number - 1);
    } else {
        let blocks = counted(count, "block");
        format!("there is no block {number}: the file has {blocks}")
    };
    let message = Message::new(statement).remedy(Remedy::Disable(Setting::Block));
    Err(Error::usage(message))
}

fn window_on(block: &Block, tables: &[&Block]) -> Window {
    let stretches = &block.stretches;
    let start = stretches[0].start;
    let ends = tables
        .iter()
        .flat_map(|table| &table.stretches)
        .map(|stretch| stretch.end);
    let gap = |pair: &[Range<Position>]| pair[0].end..pair[1].start;
    Window {
        top: ends.filter(|&end| end <= start).max(),
        floor: block.floor,
        gaps: stretches.windows(2).map(gap).collect(),
        end: stretches[stretches.len() - 1].end,
        has_own_delimiter: false,
    }
}

/// A table that can be chosen: a block, or one of its panes.
struct Entry {
    block: usize,
    pane: Option<Pane>,
}

/// Rows that the user has placed by their lines, or turned, are read at their full width.
fn entries(listed: &[usize], blocks: &[Block], grid: &Grid, options: &ReadOptions) -> Vec<Entry> {
    let is_whole = options.transpose
        || options.header.line().is_some()
        || options.footer.is_some() && options.block.is_none();
    let mut entries = Vec::new();
    for &block in listed {
        let panes = if is_whole {
            Vec::new()
        } else {
            panes_of(&blocks[block], grid)
        };
        if panes.is_empty() {
            entries.push(Entry { block, pane: None });
        }
        entries.extend(panes.into_iter().map(|pane| Entry {
            block,
            pane: Some(pane),
        }));
    }
    entries
}

impl Entry {
    fn outline(&self, blocks: &[Block], grid: &Grid) -> BlockOutline {
        let block = &blocks[self.block];
        let first_line = block.heading.line;
        match &self.pane {
            None => BlockOutline {
                first_line,
                last_line: block.last_line,
                begins: grid.excerpt_at(block.heading),
                columns: None,
            },
            Some(pane) => BlockOutline {
                first_line,
                last_line: pane.last_line,
                begins: excerpt(&pane.heading.join(",")),
                columns: Some([pane.columns.start + 1, pane.columns.end]),
            },
        }
    }
}

impl Choice {
    /// Where the lines below the block start, if any were left out.
    pub fn end(&self) -> Option<Position> {
        let end = self.window.as_ref()?.end;
        (end != Position::END).then_some(end)
    }

    /// Warns of what lies among the block's rows, and below them if no other table does.
    pub fn dropped_lines(&self, grid: &Grid) -> Vec<Warning> {
        let rows_of_tables = self.outlines.chunk_by(|a, b| a.first_line == b.first_line);
        let footer = (rows_of_tables.count() == 1).then(|| self.footer(grid));
        let messages = self.gaps(grid).into_iter().chain(footer.flatten());
        messages
            .map(|message| Warning::new(WarningKind::RowsDropped, message))
            .collect()
    }

    /// Names the other tables, unless the user has said which to read or where the rows end.
    pub fn other_blocks(&self, options: &ReadOptions) -> Option<Warning> {
        if self.outlines.len() < 2 || options.block.is_some() || options.footer.is_some() {
            return None;
        }
        let mut others = Vec::from_iter((1..).zip(&self.outlines));
        let (number, chosen) = others.remove(self.index);
        let describe = |(number, outline): &(usize, &BlockOutline)| {
            format!("block {number} on {} ({})", outline.lines(), outline.begins)
        };
        let mut named = Vec::from_iter(others.iter().take(MOST_BLOCKS_NAMED).map(describe));
        if others.len() > MOST_BLOCKS_NAMED {
            named.push(format!("{} more", others.len() - MOST_BLOCKS_NAMED));
        }
        let remedy = match others[..] {
            [(_, next), ..] if options.header.line().is_some() => {
                Remedy::set(Setting::Header, next.first_line.to_string())
            }
            [(only, _)] => Remedy::set(Setting::Block, only.to_string()),
            _ => Remedy::Choose(Setting::Block),
        };
        let message = Message::new(format!(
            "read block {number} of {}, on {}, and left out {}",
            self.outlines.len(),
            chosen.lines(),
            named.join(", ")
        ))
        .when("to read another")
        .remedy(remedy);
        Some(Warning::new(WarningKind::RowsDropped, message))
    }

    fn footer(&self, grid: &Grid) -> Option<Message> {
        let start = grid.first_filled_from(self.end()?)?;
        let lines = Vec::from_iter(start.line..start.line + grid.lines_from(start));
        let statement = format!(
            "dropped {} as a footer ({})",
            line_list(&lines),
            grid.excerpt_at(start)
        );
        let message = Message::new(statement).when("if the data end elsewhere");
        Some(message.remedy(Remedy::Choose(Setting::Footer)))
    }

    fn gaps(&self, grid: &Grid) -> Option<Message> {
        let gaps = &self.window.as_ref()?.gaps;
        let shown = grid.excerpt_at(grid.first_filled_from(gaps.first()?.start)?);
        let lines = Vec::from_iter(gaps.iter().flat_map(|gap| gap.start.line..gap.end.line));
        Some(Message::new(format!(
            "dropped {} ({shown}); the rows around them are read as one table",
            line_list(&lines)
        )))
    }
}
