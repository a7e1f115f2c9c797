//! What the words in a column's name say of it. Each list has blanks between its entries.

/// The last word in the name of a column that identifies things.
pub const IDENTIFIER: &str =
    "id ids uid idx ix rownames no nr nbr serial code cd key fips zip zipcode seq";
/// Things that a study numbers. As the last word of a name, they may also say what a quantity is of.
pub const NUMBERED: &str = "index row rows record rec obs observation case subject subj patient participant \
    respondent person scan plot block lot tree animal unit site station rep replicate cluster school firm \
    district county country student child family litter center centre village";
/// After one of these, a name says what its quantity is of.
pub const PREPOSITION: &str = "per by of in at for";
/// Names of a column that numbers the rows, if it goes up by one.
pub const COUNTER: &str = "column unnamed sample run point points pt number num line entry item i";
/// A state, and no quantity.
pub const STATUS: &str = "flag flags qc qa qf status valid mode censored cens";
/// What an instrument records about itself.
pub const HOUSEKEEPING: &str = "battery batt bat vbat vbatt vcc vdd rssi snr uptime checksum crc firmware \
    version diag diagnostic satellites sats hdop heap";

pub const YEAR: &str = "year yr yy yyyy jahr annee année ano año jaar";
pub const MONTH: &str = "month mon mo mm mn mnth monat mois mes";
pub const DAY: &str = "day dy dd da tag jour dia día";
pub const HOUR: &str = "hour hr hh stunde heure hora";
pub const MINUTE: &str = "minute min mm mn mi";
pub const SECOND: &str = "second sec ss";
/// Other places in the calendar.
pub const SEASON: &str = "quarter qtr week weekday wday dow doy yday season";

pub const EAST: &str = "lon long lng longitude easting";
pub const NORTH: &str = "lat latitude northing";

/// The standard error of a value.
pub const STANDARD_ERROR: &str = "se sem stderr sterr err errs unc uncert uncertainty sigma";
/// The scatter of the readings behind it.
pub const DEVIATION: &str = "sd std stdev stddev";
/// Marks of an error column only when joined to another column's name, as in `dy` and `e_mag`.
pub const ERROR_PREFIX: &str = "d e s u sig delta";
/// Words that leave a name the name of the same quantity.
pub const FILLER: &str = "mean avg average value val of in standard dev deviation bar bars";
/// The ends of an interval, and other measures of spread that are no sd.
pub const INTERVAL: &str = "ci lcl ucl ub lwr upr lower upper variance moe";

/// Says outright that it is the output.
pub const OUTPUT: &str = "y response outcome target output dependent";
/// Quantities that are usually the result of a study.
pub const RESULT: &str = "response outcome target output result value reading signal measurement measured \
    observed yield count counts rate intensity absorbance transmittance reflectance fluorescence flux od \
    amplitude mass weight strength score price cost sales revenue wage wages salary earnings deaths cases \
    mortality growth loss accuracy efficiency";
/// Quantities that are usually set, or known beforehand.
pub const SETTING: &str = "input predictor dose dosage age wavelength wavenumber angle \
    position depth distance setpoint n trials round start end";
/// Quantities that are set in a table with no time, and followed in one that has.
pub const AMOUNT: &str = "conc concentration size";
/// Worked out from other columns, or recorded only to correct them.
pub const AUXILIARY: &str = "sq squared lag lagged pred predicted prediction fit fitted resid residual \
    cumulative cum rank min max dark ref reference blank baseline background offset";

/// Put before a name, these mark its logarithm.
pub const LOGARITHM: &str = "l ln log";

/// Free text.
pub const REMARK: &str = "comment comments note notes remark remarks";
/// What rows are commonly grouped by.
pub const GROUP: &str = "group grp species treatment treat trt condition arm type class category variety \
    genotype strain site station series variable batch sex gender diet region subject patient animal";
