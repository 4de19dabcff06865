//! The UCI options: one table gives their advertisement, their parsing and their effect.

use std::path::PathBuf;
use std::time::Duration;

use bstr::ByteSlice;

use super::command::split_word;
use super::settings::{Settings, Strength};
use crate::chess::Variant;
use crate::engine::{BookChoice, Level, Options, Style};
use crate::eval::Evaluation;
use crate::notation::{excerpt, text};
use crate::tablebase::Probing;
use Kind::{Button, Check, Combo, Path};

/// What a valid `setoption` asks for.
pub enum Setting {
    Change(Box<dyn FnOnce(&mut Settings) + Send>),
    ClearHash,
    LogFile(Option<PathBuf>),
}

fn change(apply: impl FnOnce(&mut Settings) + Send + 'static) -> Setting {
    Setting::Change(Box::new(apply))
}

enum Kind {
    Spin {
        default: i64,
        min: i64,
        max: i64,
        apply: fn(&mut Settings, &str, i64),
    },
    /// With its default.
    Check(bool, fn(&mut Settings, bool)),
    /// The first choice is the default.
    Combo(&'static [&'static str], fn(&mut Settings, usize)),
    /// Empty by default.
    Path(fn(Option<PathBuf>) -> Result<Setting, String>),
    Button(fn() -> Setting),
}

type Table = Vec<(&'static str, Kind)>;

fn spin(
    default: impl TryInto<i64>,
    min: impl Into<i64>,
    max: impl Into<i64>,
    apply: fn(&mut Settings, &str, i64),
) -> Kind {
    Kind::Spin { default: default.try_into().unwrap_or(i64::MAX), min: min.into(), max: max.into(), apply }
}

fn table() -> Table {
    let defaults = Options::default();
    let groups = [
        engine_options(&defaults),
        client_options(),
        tablebase_options(&defaults.probing),
        style_options(&defaults.style),
        #[cfg(feature = "tune")]
        tuning_options().collect(),
    ];
    groups.into_iter().flatten().collect()
}

fn engine_options(defaults: &Options) -> Table {
    vec![
        (
            "Hash",
            spin(defaults.hash_bytes / Options::MEGABYTE, 1, Options::MAX_HASH_MEGABYTES, |to, _, megabytes| {
                to.engine.hash_bytes = (megabytes as usize).saturating_mul(Options::MEGABYTE);
            }),
        ),
        ("Clear Hash", Button(|| Setting::ClearHash)),
        ("Threads", spin(defaults.threads, 1, Options::MAX_THREADS, |to, _, count| to.engine.threads = count as usize)),
        ("MultiPV", spin(defaults.lines, 1, Options::MAX_LINES, |to, _, count| to.engine.lines = count as usize)),
        (
            "Move Overhead",
            spin(defaults.move_overhead.as_millis(), 0, 10_000, |to, _, milliseconds| {
                to.engine.move_overhead = Duration::from_millis(milliseconds as u64);
            }),
        ),
        ("Analysis File", Path(|path| Ok(change(|to| to.analysis_file = path)))),
        (
            "Evaluation",
            Combo(&["Full", "Material"], |to, choice| {
                to.engine.evaluation = [Evaluation::Full, Evaluation::Material][choice]
            }),
        ),
    ]
}

fn client_options() -> Table {
    vec![
        // It only tells the client that `go ponder` is understood.
        ("Ponder", Check(false, |_, _| {})),
        ("UCI_Chess960", Check(false, |to, on| to.variant = if on { Variant::Chess960 } else { Variant::Standard })),
        ("UCI_AnalyseMode", Check(false, |to, on| to.is_analysing = on)),
        ("UCI_ShowWDL", Check(false, |to, on| to.shows_chances = on)),
        ("Debug Log File", Path(|path| Ok(Setting::LogFile(path)))),
    ]
}

fn tablebase_options(defaults: &Probing) -> Table {
    vec![
        ("SyzygyPath", Path(|folders| Ok(change(|to| to.syzygy_path = folders)))),
        ("SyzygyProbeLimit", spin(defaults.most_men, 0, 7, |to, _, men| to.engine.probing.most_men = men as u32)),
        (
            "SyzygyProbeDepth",
            spin(defaults.least_depth, 1, 100, |to, _, plies| to.engine.probing.least_depth = plies as u32),
        ),
        ("Syzygy50MoveRule", Check(defaults.fifty_move_rule, |to, on| to.engine.probing.fifty_move_rule = on)),
    ]
}

fn style_options(defaults: &Style) -> Table {
    let (strength, (lowest, highest), most) = (Strength::default(), Level::ELO.into_inner(), Style::MAX_CONTEMPT);
    vec![
        ("OwnBook", Check(false, |to, on| to.own_book = on)),
        ("BookFile", Path(|path| Ok(change(|to| to.book_file = path)))),
        (
            "BookChoice",
            Combo(&["Weighted", "Best"], |to, choice| {
                to.engine.style.book_choice = [BookChoice::Weighted, BookChoice::Best][choice];
            }),
        ),
        ("BookDepth", spin(defaults.book_depth, 0, 255, |to, _, moves| to.engine.style.book_depth = moves as u32)),
        ("UCI_LimitStrength", Check(strength.is_limited, |to, on| to.strength.is_limited = on)),
        ("UCI_Elo", spin(strength.elo, lowest, highest, |to, _, elo| to.strength.elo = elo as u32)),
        ("Skill Level", spin(strength.skill, 0, Level::FULL_SKILL, |to, _, skill| to.strength.skill = skill as u32)),
        (
            "Contempt",
            spin(defaults.contempt, -most, most, |to, _, centipawns| to.engine.style.contempt = centipawns as i32),
        ),
        ("Seed", spin(0, 0, i32::MAX, |to, _, seed| to.engine.style.seed = (seed != 0).then_some(seed as u64))),
    ]
}

#[cfg(feature = "tune")]
fn tuning_options() -> impl Iterator<Item = (&'static str, Kind)> {
    use crate::eval::nnue::Network;

    fn load_network(path: Option<PathBuf>) -> Result<Setting, String> {
        let read = |path: &PathBuf| Ok::<_, Box<dyn std::error::Error>>(Network::from_bytes(&std::fs::read(path)?)?);
        let network =
            path.map(|path| read(&path).map_err(|error| format!("{}: {error}", path.display()))).transpose()?;
        Ok(change(|to| to.engine.network = network.unwrap_or_default()))
    }
    let tunables = crate::search::TUNABLES.iter().map(|tunable| {
        let apply = |to: &mut Settings, name: &str, value| to.engine.params.set(name, value as i32);
        (tunable.name, spin(tunable.default, tunable.min, tunable.max, apply))
    });
    tunables.chain([("EvalFile", Kind::Path(load_network))])
}

/// The `option` lines of the handshake.
pub fn advertisements() -> impl Iterator<Item = String> {
    table().into_iter().map(|(name, kind)| {
        let description = match kind {
            Kind::Spin { default, min, max, .. } => format!("spin default {default} min {min} max {max}"),
            Kind::Check(default, _) => format!("check default {default}"),
            Kind::Combo(choices, _) => format!("combo default {} var {}", choices[0], choices.join(" var ")),
            Kind::Path(_) => "string default <empty>".to_owned(),
            Kind::Button(_) => "button".to_owned(),
        };
        format!("option name {name} type {description}")
    })
}

/// Reads the arguments of `setoption`.
pub fn parse(arguments: &[u8]) -> Result<Setting, String> {
    let (wanted, value) = split_name_and_value(arguments).ok_or("expected 'setoption name NAME value VALUE'")?;
    let found = table().into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&wanted));
    let (name, kind) = found.ok_or_else(|| format!("there is no option '{}'", excerpt(&wanted)))?;
    let text = value.to_str_lossy();
    let refusal = |expected: String| format!("option {name} needs {expected}, not '{}'", excerpt(&text));
    let choose = |choices: &[&str]| {
        let choice = choices.iter().position(|choice| choice.eq_ignore_ascii_case(&text));
        choice.ok_or_else(|| refusal(choices.join(" or ")))
    };
    match kind {
        Kind::Spin { min, max, apply, .. } => match text.parse() {
            Ok(number) if (min..=max).contains(&number) => Ok(change(move |to| apply(to, name, number))),
            _ => Err(refusal(format!("a whole number from {min} to {max}"))),
        },
        Kind::Check(_, apply) => choose(&["true", "false"]).map(|choice| change(move |to| apply(to, choice == 0))),
        Kind::Combo(choices, apply) => choose(choices).map(|choice| change(move |to| apply(to, choice))),
        Kind::Path(read) => read((!matches!(value, b"" | b"<empty>")).then(|| text::path_of(value))),
        Kind::Button(press) => Ok(press()),
    }
}

/// The name with single spaces, and the value with its bytes and inner spaces as they came.
fn split_name_and_value(arguments: &[u8]) -> Option<(String, &[u8])> {
    let (first, mut rest) = split_word(arguments);
    let mut name = Vec::new();
    loop {
        let word;
        (word, rest) = split_word(rest);
        if word.is_empty() || word.eq_ignore_ascii_case(b"value") {
            let is_named = first.eq_ignore_ascii_case(b"name") && !name.is_empty();
            return is_named.then(|| (name.join(" "), rest.trim_ascii()));
        }
        name.push(word.to_str_lossy());
    }
}
