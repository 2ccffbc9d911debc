//! The cron schedules of disruption budgets, read as Karpenter's parser (robfig/cron) reads them.

/// The lowest and highest number of each field, and its names. Sunday is 0, and never 7.
const FIELDS: [(u32, u32, &str); 5] = [
    (0, 59, ""),
    (0, 23, ""),
    (1, 31, ""),
    (1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    (0, 6, "sun mon tue wed thu fri sat"),
];
const HOURS_IN_WEEK: u64 = 7 * 24;

/// Each set has a bit for every number at which the schedule fires.
pub struct Schedule {
    minutes: u64,
    hours: u64,
    weekdays: u64,
    /// Whether it fires alike in every week, because it names no day of the month and no month.
    pub is_weekly: bool,
}

impl Schedule {
    pub fn parse(text: &str) -> Option<Self> {
        let text = match text {
            "@hourly" => "0 * * * *",
            "@daily" | "@midnight" => "0 0 * * *",
            "@weekly" => "0 0 * * 0",
            "@monthly" => "0 0 1 * *",
            "@yearly" | "@annually" => "0 0 1 1 *",
            text => text,
        };
        let mut words = text.split_ascii_whitespace();
        let [minutes, hours, days, months, weekdays] =
            FIELDS.map(|field| numbers(words.next()?, field));
        let is_weekly = [days?, months?].map(u64::count_ones) == [31, 12];
        words.next().is_none().then_some(Schedule {
            minutes: minutes?,
            hours: hours?,
            weekdays: weekdays?,
            is_weekly,
        })
    }

    /// The shortest time between two hours of a week in which it fires.
    pub fn fewest_hours_apart(&self) -> Option<u64> {
        let hours = (0..2 * HOURS_IN_WEEK).filter(|hour| self.fires_in(*hour));
        let pairs = hours.clone().zip(hours.skip(1));
        pairs.map(|(earlier, later)| later - earlier).min()
    }

    fn first_minute(&self) -> u64 {
        self.minutes.trailing_zeros().into()
    }

    fn last_minute(&self) -> u64 {
        self.minutes.checked_ilog2().unwrap_or(0).into()
    }

    /// `hour` counts from the start of a Sunday.
    fn fires_in(&self, hour: u64) -> bool {
        self.hours & (1 << (hour % 24)) != 0 && self.weekdays & (1 << (hour / 24 % 7)) != 0
    }
}

/// Reads a list such as `1-5,20/10`.
fn numbers(field: &str, (least, most, names): (u32, u32, &str)) -> Option<u64> {
    let number = |word: &str| {
        let mut named = names.split_ascii_whitespace().zip(least..);
        let found = named.find(|(name, _)| name.eq_ignore_ascii_case(word));
        found.map(|(_, number)| number).or(word.parse().ok())
    };
    let mut set = 0;
    for part in field.split(',').filter(|part| !part.is_empty()) {
        let (range, step) = part.split_once('/').unwrap_or((part, "1"));
        let step = step.parse().ok().filter(|step| *step > 0)?;
        let (first, last) = match range.split_once('-') {
            _ if matches!(range.split('-').next(), Some("*" | "?")) => (least, most),
            Some((first, last)) => (number(first)?, number(last)?),
            None if part.contains('/') => (number(range)?, most),
            None => (number(range)?, number(range)?),
        };
        if first < least || first > last || last > most {
            return None;
        }
        set = (first..=last)
            .step_by(step)
            .fold(set, |set, it| set | (1 << it));
    }
    Some(set)
}

/// A weekly schedule, and for how many minutes it is active each time that it fires.
pub struct Window {
    pub schedule: Schedule,
    pub minutes: u64,
}

/// Whether there is surely a time of the week at which none of the windows is active. A window
/// that fires several times in one hour counts as active in between.
pub fn leave_a_gap(windows: &[Window]) -> bool {
    let mut active_until = 0;
    // The first week only finds out how far its last windows reach into the second.
    for hour in 0..2 * HOURS_IN_WEEK {
        let (start, end) = (hour * 60, hour * 60 + 60);
        active_until = start.max(active_until);
        let firing = windows.iter().filter(|it| it.schedule.fires_in(hour));
        loop {
            let has_begun = |it: &&Window| {
                hour < HOURS_IN_WEEK || start + it.schedule.first_minute() <= active_until
            };
            let ends = (firing.clone().filter(has_begun))
                .map(|it| start + it.schedule.last_minute() + it.minutes);
            match ends.max().filter(|reach| *reach > active_until) {
                Some(reach) => active_until = reach,
                None => break,
            }
        }
        if hour >= HOURS_IN_WEEK && active_until < end {
            return true;
        }
    }
    false
}
