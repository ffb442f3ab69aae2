//! The editor on formats of every kind, with a function in the place of each program.

use crate::inputs::Pair;
use crate::shrink::budget::Budget;
use crate::shrink::editor::{Editor, Stop};
use itertools::Itertools;

struct Random(u64);

impl Random {
    fn between(&mut self, low: i64, high: i64) -> i64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        low + (self.0 >> 33) as i64 % (high - low + 1)
    }

    fn list(&mut self, count: i64, low: i64, high: i64) -> String {
        (0..count).map(|_| self.between(low, high)).join(" ")
    }

    fn lines(&mut self, count: i64, mut line: impl FnMut(&mut Random) -> String) -> String {
        (0..count).map(|_| line(self) + "\n").collect()
    }

    fn word(&mut self, length: i64, letters: &str) -> String {
        let letters = letters.chars().collect_vec();
        (0..length).map(|_| letters[self.between(0, letters.len() as i64 - 1) as usize]).collect()
    }

    fn permutation(&mut self, n: i64) -> Vec<i64> {
        (1..=n).sorted_by_cached_key(|_| self.between(0, 1 << 30)).collect()
    }

    fn edges(&mut self, n: i64) -> String {
        let names = self.permutation(n);
        (1..n)
            .map(|child| {
                format!(
                    "{} {}\n",
                    names[self.between((child - 3).max(0), child - 1) as usize],
                    names[child as usize]
                )
            })
            .collect()
    }
}

type Rows = [Vec<i64>];
type Rule<'a> = &'a dyn Fn(&str) -> bool;

fn rows(input: &str) -> Vec<Vec<i64>> {
    input
        .lines()
        .map(|line| line.split_whitespace().filter_map(|token| token.parse().ok()).collect())
        .collect()
}

/// Each result of shrinking a large failure, on several seeds. `generate` takes a size in 1..=30.
/// An input that is not `valid` is refused if `validated`, and must never be proposed otherwise.
fn shrunk(
    generate: impl Fn(&mut Random, i64) -> String,
    valid: Rule,
    validated: bool,
    fails: Rule,
) -> Vec<String> {
    let results = (1..=4).map(|seed| {
        let mut random = Random(seed);
        let mut draw = |size| {
            let size = random.between(1, size);
            generate(&mut random, size)
        };
        let failing = std::iter::repeat_with(|| draw(30))
            .take(10_000)
            .filter(|input| fails(input))
            .take(3)
            .max_by_key(String::len);
        let samples = (0..120).map(|i| draw(1 + i / 4).into_bytes()).sorted_by_key(Vec::len).collect_vec();
        let mut smallest = failing.unwrap();
        let start = smallest.clone();
        let mut judge = |input: &[u8]| {
            let input = str::from_utf8(input).unwrap();
            assert!(validated || valid(input), "{input:?} is invalid");
            let kept = valid(input) && fails(input);
            if kept {
                smallest = input.into();
            }
            Ok(kept)
        };
        let start = Pair { input: start.into(), expected: Some(b"1\n".into()) };
        crate::shrink::edit(Editor::new(&start, &samples, validated, &Budget::from_now(), &mut judge))
            .unwrap();
        smallest
    });
    results.unique().collect()
}

/// Asserts the result both with a validator and without.
fn assert_shrinks(generate: impl Fn(&mut Random, i64) -> String, valid: Rule, fails: Rule, smallest: &str) {
    for validated in [true, false] {
        assert_eq!(shrunk(&generate, valid, validated, fails), [smallest], "validated: {validated}");
    }
}

fn is_table(rows: &Rows, height: i64, width: i64) -> bool {
    height >= 1
        && rows.len() as i64 == height
        && rows.iter().all(|row| row.len() as i64 == width && row.iter().all(|&item| item >= 1))
}

/// Each vertex's distance from vertex 1, if the edges are a tree on 1..=n.
fn depths(n: i64, edges: &Rows) -> Option<Vec<usize>> {
    let mut depths = std::collections::HashMap::from([(1, 0)]);
    for (_, edge, (from, to)) in itertools::iproduct!(0..n, edges, [(0, 1), (1, 0)]) {
        if let Some(&depth) = depths.get(edge.get(from)?) {
            depths.entry(*edge.get(to)?).or_insert(depth + 1);
        }
    }
    (1..=n)
        .map(|vertex| depths.get(&vertex).copied())
        .collect::<Option<_>>()
        .filter(|_| edges.len() as i64 == n - 1)
}

#[test]
fn lines_of_pairs_shrink_to_one_pair() {
    let generate =
        |random: &mut Random, n| format!("{n}\n{}", random.lines(n, |random| random.list(2, 1, 50)));
    let valid = |input: &str| is_table(&rows(input)[1..], rows(input)[0][0], 2);
    assert_shrinks(
        generate,
        &valid,
        &|input| rows(input)[1..].iter().any(|pair| pair[0] == pair[1]),
        "1\n1 1\n",
    );
}

#[test]
fn a_grid_loses_rows_and_columns() {
    for (letters, smallest) in [("....#", "1 2\n##\n"), ("00001", "1 2\n11\n"), ("····█", "1 2\n██\n")]
    {
        let generate = |random: &mut Random, h| {
            let w = random.between(1, 12);
            format!("{h} {w}\n{}", random.lines(h, |random| random.word(w, letters)))
        };
        let valid = |input: &str| {
            let widths = input.lines().skip(1).map(|row| row.chars().count() as i64).collect_vec();
            widths == vec![rows(input)[0][1]; rows(input)[0][0] as usize]
        };
        assert_shrinks(
            generate,
            &valid,
            &|input| input.split_once('\n').unwrap().1.contains(smallest[4..].trim()),
            smallest,
        );
    }
}

#[test]
fn a_square_matrix_stays_square_and_keeps_its_line_ends() {
    let generate = |random: &mut Random, n| {
        format!("{n}\n{}", random.lines(n, |random| random.list(n, 1, 9))).replace('\n', "\r\n")
    };
    let valid = |input: &str| is_table(&rows(input)[1..], rows(input)[0][0], rows(input)[0][0]);
    let fails = |input: &str| rows(input)[1..].iter().enumerate().any(|(i, row)| row[..i].contains(&9));
    assert_shrinks(generate, &valid, &fails, "2\r\n1 1\r\n9 1\r\n");
}

#[test]
fn blocks_shrink_to_one_block_of_one_value() {
    let block = |random: &mut Random| {
        let n = random.between(1, 9);
        format!("{n}\n{}", random.list(n, 1, 99))
    };
    let valid = |input: &str| {
        let rows = rows(input);
        rows.len() as i64 == 1 + 2 * rows[0][0]
            && rows[1..].chunks(2).all(|block| is_table(&block[1..], 1, block[0][0]))
    };
    let fails = |input: &str| rows(input).iter().step_by(2).skip(1).any(|list| list.contains(&42));
    assert_shrinks(|random, t| format!("{t}\n{}", random.lines(t, block)), &valid, &fails, "1\n1\n42\n");
}

#[test]
fn a_tree_stays_a_tree() {
    let depths = |input: &str| depths(rows(input)[0][0], &rows(input)[1..]);
    for validated in [true, false] {
        let generate = |random: &mut Random, n| format!("{n}\n{}", random.edges(n));
        for tree in shrunk(generate, &|input| depths(input).is_some(), validated, &|input| {
            depths(input).unwrap().contains(&4)
        }) {
            assert!(tree.starts_with("5\n"), "{tree}");
        }
    }
}

#[test]
fn a_vertex_takes_its_value_with_it() {
    let generate = |random: &mut Random, n| format!("{n}\n{}\n{}", random.list(n, 100, 109), random.edges(n));
    let depths = |input: &str| {
        depths(rows(input)[0][0], &rows(input)[2..]).filter(|all| all.len() == rows(input)[1].len())
    };
    let fails = |input: &str| depths(input).unwrap().iter().zip(&rows(input)[1]).contains(&(&2, &109));
    for tree in shrunk(generate, &|input| depths(input).is_some(), true, &fails) {
        assert!(tree.starts_with("3\n"), "{tree}");
    }
}

#[test]
fn a_permutation_stays_one() {
    let generate = |random: &mut Random, n| format!("{n}\n{}\n", random.permutation(n).iter().join(" "));
    let valid = |input: &str| rows(input)[1].iter().copied().sorted().eq(1..=rows(input)[0][0]);
    let fails = |input: &str| rows(input)[1].iter().tuple_combinations().any(|(a, b, c)| b < c && c < a);
    assert_shrinks(generate, &valid, &fails, "3\n3 1 2\n");
}

#[test]
fn queries_follow_the_positions_that_they_name() {
    let generate = |random: &mut Random, n| {
        let q = random.between(1, 9);
        let query = |random: &mut Random| {
            let left = random.between(1, n);
            if random.between(0, 1) == 0 {
                format!("get {left}")
            } else {
                format!("sum {left} {}", random.between(left, n))
            }
        };
        format!("{n} {q}\n{}\n{}", random.list(n, 100, 109), random.lines(q, query))
    };
    let valid = |input: &str| {
        let rows = rows(input);
        let &[n, q] = &rows[0][..] else { return false };
        let is_query = |(line, row): (&str, &Vec<i64>)| {
            matches!((line.get(..4), row.len()), (Some("get "), 1) | (Some("sum "), 2))
                && row.is_sorted()
                && row.iter().all(|at| (1..=n).contains(at))
        };
        n.min(q) > 0
            && rows.len() as i64 == 2 + q
            && is_table(&rows[1..2], 1, n)
            && rows[1][0] >= 100
            && input.lines().zip(&rows).skip(2).all(is_query)
    };
    let fails = |input: &str| {
        rows(input)[2..]
            .iter()
            .any(|row| row.len() == 2 && row[0] < row[1] && rows(input)[1][row[1] as usize - 1] == 109)
    };
    assert_shrinks(generate, &valid, &fails, "2 1\n100 109\nsum 1 2\n");
}

#[test]
fn counts_on_the_same_line_and_doubled_counts_are_found() {
    let generate = |random: &mut Random, n| format!("{n} {}\n", random.list(2 * n, -9, 9));
    let valid =
        |input: &str| rows(input)[0].len() as i64 == 1 + 2 * rows(input)[0][0] && rows(input)[0][0] > 0;
    assert_shrinks(
        generate,
        &valid,
        &|input| rows(input)[0][1..].iter().step_by(2).any(|&item| item < -4),
        "1 -5 0\n",
    );
}

#[test]
fn uncounted_lines_keep_their_terminator() {
    let generate = |random: &mut Random, n| random.lines(n, |random| random.list(2, 1, 20)) + "0 0\n";
    let valid = |input: &str| {
        input.strip_suffix("0 0\n").is_some_and(|rest| is_table(&rows(rest), rest.lines().count() as i64, 2))
    };
    assert_shrinks(generate, &valid, &|input| rows(input).iter().any(|row| row[0] > 17), "18 1\n0 0\n");
}

#[test]
fn words_lose_letters_and_decimals_stay_numbers() {
    let generate =
        |random: &mut Random, n| format!("{}\n{}.5\n", random.word(n, "abc"), random.between(0, 9));
    let valid =
        |input: &str| input.split_once('\n').is_some_and(|(word, rest)| !word.is_empty() && rest.len() == 4);
    assert_shrinks(generate, &valid, &|input| input.contains("cab"), "cab\n0.5\n");

    let generate = |random: &mut Random, n| random.lines(2, |random| random.word(n, "ab"));
    let fails = |input: &str| input.lines().all(|word| word.ends_with("bb"));
    assert_shrinks(generate, &|input| input.lines().map(str::len).all_equal(), &fails, "bb\nbb\n");
}

#[test]
fn order_and_distinctness_are_kept() {
    let generate = |random: &mut Random, n| {
        format!("{n}\n{}\n", (0..n).map(|i| 1 + 3 * i + random.between(0, 2)).join(" "))
    };
    let valid = |input: &str| {
        is_table(&rows(input)[1..], 1, rows(input)[0][0]) && rows(input)[1].is_sorted_by(|a, b| a < b)
    };
    assert_shrinks(generate, &valid, &|input| rows(input)[0][0] > 3, "4\n1 2 3 4\n");
}

/// Without a validator, `shrunk` asserts that every input that is tried keeps the rule.
#[test]
fn a_rule_that_every_sample_kept_is_never_broken() {
    let keeps = |generate: fn(&mut Random, i64) -> String, valid: Rule, fails: Rule| {
        assert!(shrunk(generate, valid, false, fails).iter().all(|input| input.len() < 60));
    };
    let has_lines = |least| move |input: &str| input.lines().count() >= least;
    // An index is below n.
    keeps(
        |random, n| format!("{n}\n{}\n", random.list(1, 0, n - 1)),
        &|input| rows(input)[1][0] < rows(input)[0][0],
        &|input| rows(input)[1][0] > 4,
    );
    // Points in space are distinct.
    keeps(
        |random, n| {
            let points = (0..n).map(|_| random.list(3, 1, 14) + "\n").unique().collect_vec();
            format!("{}\n{}", points.len(), points.concat())
        },
        &|input| input.lines().all_unique(),
        &has_lines(4),
    );
    // A forest has no cycle, so its edges name more vertices than they are.
    keeps(
        |random, m| format!("{m}\n{}", random.edges(m + 1)),
        &|input| rows(input)[1..].concat().iter().unique().count() > rows(input)[0][0] as usize,
        &has_lines(5),
    );
    // A command has all its arguments.
    keeps(
        |random, n| {
            let command = |random: &mut Random| match random.between(0, 1) {
                0 => format!("add {}", random.list(2, 1, 9)),
                _ => format!("get {}", random.list(1, 1, 9)),
            };
            format!("{n}\n{}", random.lines(n, command))
        },
        &|input| input.lines().all(|line| line.starts_with("add") == (line.split(' ').count() == 3)),
        &|input| input.contains("get"),
    );
    // A decimal has its point.
    keeps(
        |random, n| format!("{}.{}\n", random.between(0, n * n), random.between(1, 9)),
        &|input| {
            input.trim().split_once('.').is_some_and(|(whole, part)| !whole.is_empty() && !part.is_empty())
        },
        &|input| input.len() > 5,
    );
}

#[test]
fn equal_numbers_fall_together() {
    let generate = |random: &mut Random, n| format!("{n}\n{}\n", random.list(n, 1, 99));
    let valid = |input: &str| is_table(&rows(input)[1..], 1, rows(input)[0][0]);
    let fails = |input: &str| rows(input)[1].iter().tuple_combinations().any(|(a, b, c)| a < b && b == c);
    assert_shrinks(generate, &valid, &fails, "3\n1 2 2\n");
}

#[test]
fn a_count_that_was_not_understood_is_left_to_the_validator() {
    // The list is wrapped after every third number.
    let generate = |random: &mut Random, n| {
        format!(
            "{n}\n{}\n",
            (0..n)
                .map(|_| random.between(-9, 7).max(1))
                .chunks(3)
                .into_iter()
                .map(|mut row| row.join(" "))
                .join("\n")
        )
    };
    let valid = |input: &str| {
        rows(input).concat().split_first().is_some_and(|(&n, items)| is_table(&[items.into()], 1, n))
    };
    let fails = |input: &str| rows(input).concat()[1..].contains(&7);
    for input in shrunk(generate, &valid, true, &fails) {
        assert_eq!(rows(&input).concat(), [1, 7]);
    }
    for input in shrunk(generate, &valid, false, &fails) {
        assert_eq!(rows(&input).concat()[1..].iter().sorted().nth_back(1), Some(&1), "{input}");
    }
}

#[test]
fn the_least_failing_number_is_found_where_failures_are_not_monotone() {
    let generate = |random: &mut Random, size| format!("{}\n", random.between(1, size * size * size));
    assert_shrinks(
        generate,
        &|input| rows(input)[0][0] > 0,
        &|input| matches!(rows(input)[0][0], 12 | 900..),
        "12\n",
    );
    assert_shrinks(generate, &|input| rows(input)[0][0] > 0, &|input| rows(input)[0][0] >= 3000, "3000\n");
}

#[test]
fn only_a_validator_lets_numbers_go_below_the_generators() {
    let generate = |random: &mut Random, _| format!("{}\n", random.between(50, 52));
    assert_eq!(shrunk(generate, &|_| true, false, &|_| true), ["50\n"]);
    assert_eq!(shrunk(generate, &|input| rows(input)[0][0] >= 2, true, &|_| true), ["2\n"]);
}

/// Slow helpers allow few runs without progress.
#[test]
fn a_threshold_above_the_scan_is_reached_in_few_runs() {
    let mut runs = 0;
    let mut smallest = (0, 0);
    let mut judge = |input: &[u8]| {
        let number = rows(str::from_utf8(input).unwrap())[0][0];
        runs += 1;
        if number >= 97 {
            smallest = (number, runs);
        }
        Ok(number >= 97)
    };
    let start = Pair { input: b"99\n".into(), expected: None };
    crate::shrink::edit(Editor::new(
        &start,
        &[b"1\n".into(), b"99\n".into()],
        true,
        &Budget::from_now(),
        &mut judge,
    ))
    .unwrap();
    assert!(matches!(smallest, (97, ..=20)), "{smallest:?}");
}

#[test]
fn a_huge_number_in_the_header_counts_nothing() {
    let generate = |random: &mut Random, n| {
        let length = random.between(999_000_000, 1_000_000_000);
        let q = random.between(1, 9);
        format!(
            "{length} {n} {q}\n{}{}",
            random.lines(n, |random| random.list(1, 1, 99)),
            random.lines(q, |random| random.list(2, 1, 9))
        )
    };
    let valid = |input: &str| {
        let rows = rows(input);
        let (marks, queries) = rows[1..].split_at(rows[0][1] as usize);
        is_table(marks, rows[0][1], 1) && is_table(queries, rows[0][2], 2)
    };
    for input in shrunk(generate, &valid, false, &|input| rows(input).contains(&vec![42])) {
        assert!(input.ends_with(" 1 1\n42\n1 1\n"), "{input}");
    }
}

#[test]
fn each_kind_of_query_keeps_its_own_rules() {
    for fewest_queries in [1, 9] {
        let generate = |random: &mut Random, n| {
            let query = |random: &mut Random| match (random.between(1, 2), random.between(1, n)) {
                (1, at) => format!("1 {at} {}", random.between(1, 99)),
                (_, left) => format!("2 {left} {}", random.between(left, n)),
            };
            let q = random.between(fewest_queries, 9);
            format!("{n} {q}\n{}\n{}", random.list(n, 1, 99), random.lines(q, query))
        };
        let valid = |input: &str| {
            let (rows, n) = (rows(input), rows(input)[0][0]);
            let is_query = |row: &Vec<i64>| {
                row[1] <= n && (row[0] == 1 || row[0] == 2 && row[1] <= row[2] && row[2] <= n)
            };
            is_table(&rows[1..2], 1, n)
                && is_table(&rows[2..], rows[0][1], 3)
                && rows[2..].iter().all(is_query)
        };
        let fails = |input: &str| rows(input)[2..].iter().any(|row| row[0] == 2 && row[2] - row[1] >= 3);
        assert_shrinks(generate, &valid, &fails, "4 1\n1 1 1 1\n2 1 4\n");
    }
}

#[test]
fn a_simple_graph_stays_simple_and_a_connected_one_connected() {
    let pairs = |rows: &Rows| rows.iter().map(|row| (row[0].min(row[1]), row[0].max(row[1]))).collect_vec();
    let generate = |random: &mut Random, size| {
        let n = size + 1;
        let tree = random.edges(size + 1);
        let all = rows(&(tree + &random.lines(size, |random| random.list(2, 1, n))));
        let edges = all
            .iter()
            .filter(|edge| edge[0] != edge[1])
            .unique_by(|&edge| pairs(std::slice::from_ref(edge)))
            .collect_vec();
        let lines: String =
            edges.iter().map(|edge| format!("{} {} {}\n", edge[0], edge[1], random.between(1, 99))).collect();
        format!("{n} {}\n{lines}", edges.len())
    };
    let valid = |input: &str| {
        let rows = rows(input);
        let mut reached = vec![1];
        let edges = pairs(&rows[1..]);
        for (_, &(a, b)) in itertools::iproduct!(&edges, &edges) {
            if reached.contains(&a) != reached.contains(&b) {
                reached.push(if reached.contains(&a) { b } else { a });
            }
        }
        let is_simple = edges.iter().all_unique() && edges.iter().all(|&(a, b)| a < b && b <= rows[0][0]);
        is_table(&rows[1..], rows[0][1], 3) && is_simple && reached.len() as i64 == rows[0][0]
    };
    let fails = |input: &str| rows(input)[1..].iter().filter(|edge| edge[2] > 50).count() >= 3;
    for input in shrunk(generate, &valid, false, &fails) {
        assert!(rows(&input)[0][1] <= 4, "{input}");
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn twenty_tests_become_one_but_twenty_items_stay() {
    let test = |random: &mut Random| {
        let n = random.between(1, 9);
        format!("{n}\n{}", random.list(n, 1, 15))
    };
    let valid = |input: &str| rows(input).len() as i64 == 1 + 2 * rows(input)[0][0];
    let fails = |input: &str| rows(input).iter().step_by(2).skip(1).any(|list| list.contains(&12));
    assert_shrinks(|random, _| format!("20\n{}", random.lines(20, test)), &valid, &fails, "1\n1\n12\n");

    for (seed, (answers, count)) in itertools::iproduct!(1..=4, [(20, 1), (1, 20)]) {
        let mut random = Random(seed);
        let samples = (0..50)
            .map(|_| format!("20\n{}", random.lines(20, |random| random.list(2, 1, 9))).into_bytes())
            .collect_vec();
        let start = Pair { input: samples[0].clone(), expected: Some(b"1\n".repeat(answers)) };
        let mut smallest = 20;
        let mut judge = |input: &[u8]| {
            smallest = rows(str::from_utf8(input).unwrap())[0][0];
            Ok(true)
        };
        crate::shrink::edit(Editor::new(&start, &samples, false, &Budget::from_now(), &mut judge)).unwrap();
        assert_eq!(smallest, count);
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn the_clock_is_read_although_no_program_runs() {
    for seed in 1..=4 {
        // Sorted and distinct numbers allow few edits, so most are never judged.
        let input = format!("2000\n{}\n", (seed..seed + 2000).join(" ")).into_bytes();
        let readings = std::cell::Cell::new(0);
        let mut runs = 0;
        let budget = Budget::by(|| std::time::Duration::from_secs(readings.replace(readings.get() + 1) / 4));
        let mut judge = |_: &[u8]| {
            runs += 1;
            Ok(false)
        };
        let start = Pair { input: input.clone(), expected: None };
        let outcome = crate::shrink::edit(Editor::new(&start, &[input], false, &budget, &mut judge));
        assert!(
            matches!(outcome, Err(Stop::BudgetExhausted(cause)) if cause == "30 s without progress")
                && runs < 10
        );
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_large_input_is_made_small_or_soon_given_up() {
    let input = format!("30000\n{}\n", Random(1).list(30_000, 1 << 60, 1 << 61));
    let start = Pair { input: input.into(), expected: None };
    let shrink = |validated, least: usize| {
        let mut tries = 0;
        let mut smallest = usize::MAX;
        let mut judge = |input: &[u8]| {
            tries += 1;
            smallest = if input.len() >= least { input.len() } else { smallest };
            Ok(input.len() >= least)
        };
        let outcome =
            crate::shrink::edit(Editor::new(&start, &[], validated, &Budget::from_now(), &mut judge));
        (matches!(outcome, Err(Stop::BudgetExhausted(_))), tries, smallest)
    };
    assert!(matches!(shrink(true, 0), (false, _, ..9)));
    assert!(matches!(shrink(true, start.input.len()), (true, 16, _)));
    assert!(matches!(shrink(false, 0), (true, 0, _)));
}
