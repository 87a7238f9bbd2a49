//! How well a method did over many studies: the measures of Morris, White and Crowther (2019).

/// A study's estimate, standard error and two limits.
pub type Findings = [f64; 4];

/// A mean and its Monte Carlo error, over the values that are defined.
fn mean(values: impl Iterator<Item = f64> + Clone) -> [f64; 2] {
    let defined = values.filter(|value| !value.is_nan());
    let (n, sum) = defined.clone().fold((0.0, 0.0), |(n, sum), value| (n + 1.0, sum + value));
    let squares: f64 = defined.map(|value| (value - sum / n).powi(2)).sum();
    [sum / n, (squares / (n - 1.0) / n).sqrt()]
}

/// The share of tests that reject at `alpha`, among those with a p-value, and the share without one.
pub fn rejection(pvalues: &[f64], alpha: f64) -> [(&'static str, [f64; 2]); 2] {
    let rejects = |&p: &f64| if p.is_nan() { p } else { f64::from(p < alpha) };
    [
        ("rejection", mean(pvalues.iter().map(rejects))),
        ("undefined", mean(pvalues.iter().map(|p| f64::from(p.is_nan())))),
    ]
}

/// Each measure with its Monte Carlo error, from a column for each of the [`Findings`].
///
/// Power is the share of intervals that leave out `null`. Studies without an interval are counted
/// as `undefined`, and left out of coverage, width and power.
pub fn performance(
    [values, ses, lows, highs]: [&[f64]; 4],
    truth: f64,
    null: f64,
) -> [(&'static str, [f64; 2]); 7] {
    let limits = || lows.iter().zip(highs).map(|(&low, &high)| (low, high));
    let share_holding = |value: f64| {
        // A limit that is the value itself, as 1 may be, must not miss it by rounding.
        let slack = if value.is_finite() { 1e-13 * value.abs() } else { 0.0 };
        mean(limits().map(move |(low, high)| {
            if low <= high && !value.is_nan() {
                f64::from(low - slack <= value && value <= high + slack)
            } else {
                f64::NAN
            }
        }))
    };
    let ([average, average_error], [null_held, power_error]) =
        (mean(values.iter().copied()), share_holding(null));
    let defined = values.iter().filter(|value| !value.is_nan()).count() as f64;
    // The error of a standard deviation comes from the fourth moment: estimates need not be normal.
    let [variance, variance_error] =
        mean(values.iter().map(|value| (value - average).powi(2) * defined / (defined - 1.0)));
    let sd = variance.sqrt();
    [
        ("bias", [average - truth, average_error]),
        ("se", [sd, if sd == 0.0 { 0.0 } else { variance_error / (2.0 * sd) }]),
        ("estimated_se", mean(ses.iter().copied())),
        ("coverage", share_holding(truth)),
        ("width", mean(limits().map(|(low, high)| high - low))),
        ("power", [1.0 - null_held, power_error]),
        ("undefined", mean(limits().map(|(low, high)| f64::from(low.is_nan() || high.is_nan())))),
    ]
}
