//! The thread that reads commands. It answers what cannot wait, and queues the rest.

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::sync::mpsc::Sender;
use std::thread;
use std::time::{Duration, Instant};

use super::command::{Command, split_word};
use super::go::Go;
use super::options::Setting;
use super::output::Output;
use super::reply;
use super::session::Job;
use crate::notation::LineReader;
use crate::search::Control;

/// The longest line that is read. It holds a game of 200,000 plies.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// How long `quit` lets a count go on, since scripts pipe `go perft` and `quit` together. Clients kill after 2 s.
const PERFT_GRACE: Duration = Duration::from_millis(1500);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    /// At its limits, unless it ponders.
    Limited,
    /// Only by `stop`.
    Endless,
    /// When the count is done.
    Counted,
}

/// A `go` that is queued or running. The session stops its control when it is done.
struct Pending {
    control: Control,
    ending: Ending,
    is_pondering: bool,
}

pub struct Reader<'a, 'w> {
    jobs: Sender<Job>,
    output: &'a Output<'w>,
    /// Oldest first. Each `go` stops an unbounded one before it, so only the last can be that.
    pending: VecDeque<Pending>,
}

impl<'a, 'w> Reader<'a, 'w> {
    pub fn new(jobs: Sender<Job>, output: &'a Output<'w>) -> Self {
        Self { jobs, output, pending: VecDeque::new() }
    }

    pub fn serve(mut self, input: impl BufRead) -> io::Result<()> {
        let result = self.read_commands(input);
        self.stop_unbounded();
        result
    }

    fn read_commands(&mut self, input: impl BufRead) -> io::Result<()> {
        let mut lines = LineReader::new(input, MAX_LINE_BYTES);
        while let Some(line) = lines.next()? {
            while self.pending.pop_front_if(|go| go.control.is_stopped()).is_some() {}
            let text = line.bytes.trim_ascii();
            if line.is_cut {
                self.refuse_long_line(text);
                continue;
            }
            if !text.is_empty() {
                self.output.log_input(text);
            }
            match Command::parse(text) {
                Ok(Some(Command::Quit)) => {
                    self.wind_down();
                    break;
                }
                Ok(Some(command)) => self.handle(command),
                Ok(None) => {}
                Err(cause) => self.output.error(cause),
            }
            if self.output.is_closed() {
                self.stop_all();
                break;
            }
        }
        Ok(())
    }

    fn handle(&mut self, command: Command) {
        match command {
            Command::Uci => self.output.lines(reply::handshake()),
            Command::Help => self.output.lines(reply::HELP.lines()),
            // With no search in the way, `readyok` waits its turn, so that it follows any allocation.
            Command::IsReady if !self.pending.is_empty() => self.output.line("readyok"),
            Command::IsReady => self.queue(Job::Ready),
            Command::Set(Setting::LogFile(path)) => {
                if let Err(error) = self.output.log_to(path.as_deref()) {
                    self.output.error(format!("cannot write {}: {error}", path.unwrap_or_default().display()));
                }
            }
            Command::Set(Setting::Change(change)) => self.queue(Job::Change(change)),
            Command::Set(Setting::ClearHash) | Command::NewGame => self.queue(Job::Clear),
            Command::Position(arguments) => self.queue(Job::Position(Ok(arguments))),
            Command::Go(go) => {
                let control =
                    self.admit(if go.is_bounded() { Ending::Limited } else { Ending::Endless }, go.is_ponder());
                self.queue(Job::Search(go, control, Instant::now()));
            }
            Command::Perft(depth) => {
                let control = self.admit(Ending::Counted, false);
                self.queue(Job::Perft(depth, control));
            }
            Command::Stop | Command::Quit => self.stop_all(),
            Command::PonderHit => {
                if let Some(go) = self.pending.back_mut().filter(|go| go.is_pondering) {
                    go.is_pondering = false;
                    go.control.start_clock(Instant::now());
                }
            }
            Command::Display => self.queue(Job::Display),
            Command::Eval => self.queue(Job::Eval),
        }
    }

    fn queue(&self, job: Job) {
        self.jobs.send(job).expect("the session outlives the reader");
    }

    /// Registers a new `go`, which must not wait for ever behind an older one.
    fn admit(&mut self, ending: Ending, is_pondering: bool) -> Control {
        self.stop_unbounded();
        let control = Control::default();
        self.pending.push_back(Pending { control: control.clone(), ending, is_pondering });
        control
    }

    fn stop_where(&self, condition: impl Fn(&Pending) -> bool) {
        self.pending.iter().filter(|go| condition(go)).for_each(|go| go.control.stop());
    }

    fn stop_all(&self) {
        self.stop_where(|_| true);
    }

    fn stop_unbounded(&self) {
        if let Some(go) = self.pending.back().filter(|go| go.ending == Ending::Endless || go.is_pondering) {
            go.control.stop();
        }
    }

    fn wind_down(&self) {
        self.stop_where(|go| go.ending != Ending::Counted);
        let deadline = Instant::now() + PERFT_GRACE;
        while self.pending.iter().any(|go| !go.control.is_stopped()) && Instant::now() < deadline {
            thread::sleep(Duration::from_micros(200));
        }
        self.stop_all();
    }

    fn refuse_long_line(&mut self, line: &[u8]) {
        let cause = format!("a line may have at most {MAX_LINE_BYTES} bytes");
        match &split_word(line).0.to_ascii_lowercase()[..] {
            b"position" => self.queue(Job::Position(Err(format!("position refused: {cause}")))),
            b"go" => {
                self.output.error(cause);
                self.handle(Command::Go(Box::new(Go::parse("movetime 0"))));
            }
            _ => self.output.error(cause),
        }
    }
}
