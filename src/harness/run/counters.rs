//! Reads the figures that a program reports about its own work.

/// The value of each counter that was asked for, in their order. One that a run does not report is `None`.
pub(crate) type Counts = Vec<Option<f64>>;

/// The number that a text starts with. Its digits may be grouped in threes by commas or underscores.
fn leading_number(text: &str) -> Option<f64> {
    let length =
        text.find(|it: char| !it.is_ascii_digit() && !"+-.,_eE".contains(it)).unwrap_or(text.len());
    let mut groups =
        text[..length].trim_end_matches(|it: char| !it.is_ascii_digit()).split([',', '_']);
    let mut number = groups.next()?.to_owned();
    for group in groups {
        if group.split('.').next()?.len() != 3 {
            return None;
        }
        number += group;
    }
    number.parse().ok().filter(|it: &f64| it.is_finite())
}

/// The last `NAME=NUMBER` or `NAME: NUMBER` in a program's standard error.
pub(super) fn last_count(errors: &str, name: &str) -> Option<f64> {
    errors.rmatch_indices(name).find_map(|(at, _)| {
        if errors[..at].ends_with(|it: char| it.is_alphanumeric() || "_-".contains(it)) {
            return None;
        }
        let rest =
            errors[at + name.len()..].trim_start_matches([' ', '\t']).strip_prefix(['=', ':'])?;
        leading_number(rest.trim_start_matches([' ', '\t']))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_whole_name_with_a_number_counts() {
        for (errors, count) in [
            ("nodes=3\nnodes: 40, depth=2\n", Some(40.0)),
            ("nodes = 1,234,567.", Some(1_234_567.0)),
            ("nodes=1.5e3 max_nodes=9 nodes=many", Some(1500.0)),
            ("nodes=0", Some(0.0)),
            ("nodes=1,5", None),
            ("nodes:\n7", None),
            ("nodes expanded: 7", None),
        ] {
            assert_eq!(last_count(errors, "nodes"), count, "{errors}");
        }
    }
}
