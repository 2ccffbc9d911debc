use poolwarden_cli::yaml::read;
use serde_json::{Value, json};

use crate::support::{value, values};

fn error(text: impl AsRef<[u8]>) -> String {
    read(text.as_ref()).unwrap_err().to_string()
}

/// The expected values are what kubectl 1.34 printed for `annotate --local -o json`.
#[test]
fn scalars_mean_what_they_mean_to_kubectl() {
    let cases: [(&[&str], Value); 12] = [
        (&["y", "yes", "Yes", "ON", "true", "!!bool on"], json!(true)),
        (&["n", "No", "off", "OFF", "False"], json!(false)),
        (&["", "~", "null", "NULL"], Value::Null),
        (
            &[
                "0644",
                "0o644",
                "0x1A4",
                "0X1a4",
                "4_20",
                "+420",
                "420.0",
                "420.",
                "4.2e2",
                "!!int \"420\"",
            ],
            json!(420),
        ),
        (&["089"], json!(89)),
        (&["-0b11"], json!(-3)),
        (&["-0", "-0.0"], json!(0)),
        (&["1.10"], json!(1.1)),
        (&[".5", ".5_0", "+.5"], json!(0.5)),
        (&["1e21"], json!(1e21)),
        (&["!!str 12", "!custom 12", "! 12", "'12'"], json!("12")),
        (&["!!binary aGk="], json!("hi")),
    ];
    for (spellings, expected) in cases {
        for spelling in spellings {
            assert_eq!(
                value(&format!("a: {spelling}"))["a"],
                expected,
                "{spelling}"
            );
        }
    }
    for text in [
        "oN",
        "_1",
        "._5",
        "1:20",
        "2001-01-01",
        "2001-12-14t21:59:43.10-05:00",
        "1e999",
        "0x",
        "0x-1",
        "+-1",
        "=",
        "<<",
        "+inf",
        "1.2.3",
    ] {
        assert_eq!(value(&format!("a: {text}"))["a"], text);
    }
}

#[test]
fn keys_become_strings() {
    let read =
        value("{0x10: a, yes: b, 1.10: c, 1e7: d, 0.00001: e, 123456.789: f, 2001-01-01: g}");
    let expected = json!({"16": "a", "true": "b", "1.1": "c", "1e+07": "d", "1e-05": "e", "123456.79": "f", "2001-01-01": "g"});
    assert_eq!(read, expected);
}

#[test]
fn later_keys_and_merges_win_as_in_kubectl() {
    assert_eq!(
        value("{a: 1, <<: {a: 2, b: 2}, b: 3, c: 1, c: 2}"),
        json!({"a": 2, "b": 3, "c": 2})
    );
    assert_eq!(
        value("x: &x {a: 1}\nz: {<<: [*x, {a: 2, b: 2}]}")["z"],
        json!({"a": 1, "b": 2})
    );
    assert_eq!(value("\"<<\": {a: 1}"), json!({"<<": {"a": 1}}));
}

#[test]
fn streams_of_every_shape_give_their_documents() {
    for text in [
        "a: 1\n---\na: 2",
        "---\n# Source: empty.yaml\n---\na: 1\n--- # second\na: 2\n...\n---\nnull\n---\n",
        "%YAML 1.1\n---\na: 1\n---\na: 2\n",
        "\u{FEFF}a: 1\r\n---\r\n\u{FEFF}a: 2\r\n",
        "a: 1\n---#second\na: 2",
        "a: 1\n\u{FEFF}---#second\na: 2",
        "a: 1\n\u{FEFF}---\n\u{FEFF}a: 2",
        "a: 1\n\u{FEFF}\u{FEFF}---\na: 2",
        "\u{FEFF}\u{FEFF}a: 1\n---\n\u{FEFF}\u{FEFF}a: 2",
        "a: 1\r---\ra: 2\r",
        "{\"a\": 1}\n{\n\t\"a\": 2.0\n}",
        "{\"a\": 1}\n---\n{a: 2}",
    ] {
        assert_eq!(values(text), [json!({"a": 1}), json!({"a": 2})], "{text:?}");
    }
}

#[test]
fn what_only_kubectl_takes_is_read_and_keeps_its_lines() {
    let text = "a: [cat, -, -]\nb: \"it\\'s \\\\'\\'\"#note\nc: [-]#note\n";
    assert_eq!(
        value(text),
        json!({"a": ["cat", "-", "-"], "b": "it's \\''", "c": ["-"]})
    );
    let stream = read(text.as_bytes()).unwrap();
    assert_eq!(
        &text[stream
            .roots()
            .next()
            .unwrap()
            .get("c")
            .unwrap()
            .span
            .clone()],
        "[-]"
    );
    assert!(error(format!("{text}d: \"\\q\"\ne: \"\\'\"")).starts_with("line 4: "));
}

#[test]
fn a_last_block_scalar_ends_in_a_line_break_as_in_kubectl() {
    assert_eq!(value("a: |\n  text")["a"], "text\n");
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (text, line, cause) in [
        ("a: 1\n---\nb: [1,\n", 3, "unclosed bracket"),
        ("a:\n\tb: 1\n", 2, "indent with plain spaces"),
        ("a: 1\nb: {{ .Values.b }}\n", 2, "render it first"),
        ("a: 1\n<<<<<<< HEAD\nb: 2\n", 2, "merge conflict"),
        ("a: &a 1\n---\nb: *a\n", 3, "unknown anchor"),
        ("```yaml\na: 1\n```\n", 1, "Markdown fence"),
        ("a:\u{A0}1\nb: 2\n", 2, "no-break space"),
        ("a: &a [*a]\n", 1, "inside the value"),
        ("a: 1\nb: .inf\n", 2, "no JSON form"),
        ("a: 1\n~: 2\n", 2, "empty or null"),
        ("a: 1\n<<: 2\n", 2, "needs a mapping"),
        ("a: 1\n...\nb: 2\n", 3, "needs a `---`"),
        ("a: 1\n\x1b[0mb: 2\n", 2, "control characters"),
        ("// saved\n{\n\"a\": 1}", 3, "remove the // comments"),
        ("{\"a\":\n1e999}", 2, "out of range"),
    ] {
        let message = error(text);
        assert!(
            message.starts_with(&format!("line {line}: ")) && message.contains(cause),
            "{text:?}: {message}"
        );
    }
    assert_eq!(
        error(b"a: 1\nb: caf\xE9\n"),
        "line 2: the text is not valid UTF-8; save it as UTF-8"
    );
    assert_eq!(
        error(b"\xFF\xFEa\0:"),
        "line 1: the text is not valid UTF-16LE; save it as UTF-8"
    );
    // UTF-16 without a byte order mark, and UTF-32.
    for bytes in [&b"a\0:\0"[..], b"\xFF\xFE\0\0a\0\0\0"] {
        assert!(error(bytes).contains("save it as UTF-8"));
    }
}

#[test]
fn two_objects_that_run_together_are_refused_at_the_second_kind() {
    let object = |name| format!("apiVersion: v1\nkind: Secret\nmetadata:\n  name: {name}\n");
    let indented = |name| object(name).replace('\n', "\n  ");
    for (text, line) in [
        (object("a") + &object("b"), 6),
        (
            format!("---\n{}---\n{}\n{}", object("a"), object("b"), object("c")),
            13,
        ),
        // The second item lacks its dash.
        (
            format!("kind: List\nitems:\n- {}{}", indented("a"), indented("b")),
            8,
        ),
        ("{\"kind\": \"A\",\n\"kind\": \"B\"}".into(), 2),
    ] {
        let message = error(&text);
        let start = format!("line {line}: kind is given a second time;");
        assert!(message.starts_with(&start), "{text}: {message}");
    }
    let merged = "base: &base {kind: A, metadata: {}}\nitem: {<<: *base, kind: B}";
    assert!(poolwarden_cli::yaml::read(merged.as_bytes()).is_ok());
}

#[test]
fn errors_do_not_quote_values() {
    for value in [
        "@QQQ",
        "`QQQ",
        "\"QQQ",
        "\"\\QQQ\"",
        "*QQQ",
        "!!int QQQ",
        "!!binary QQQ",
        "!QQQ!a b",
        "QQQ: QQQ",
        "[QQQ}",
        "|QQQ",
        "{[QQQ]: 1}",
    ] {
        let message = error(format!("stringData:\n  token: {value}\n"));
        assert!(!message.contains(['Q', '@']), "{value}: {message}");
    }
}

#[test]
fn an_alias_bomb_is_refused() {
    let level = |n: usize| {
        format!(
            "l{n}: &l{n} [{}]\n",
            vec![format!("*l{}", n - 1); 9].join(", ")
        )
    };
    let bomb = |levels| "l0: &l0 lol\n".to_owned() + &(1..=levels).map(level).collect::<String>();
    assert!(read(bomb(5).as_bytes()).is_ok());
    assert!(error(bomb(30)).contains("aliases expand"));
    // The budget is the file's, not each document's.
    assert!(error((bomb(5) + "---\n").repeat(10)).contains("aliases expand"));
    assert!(
        error(format!(
            "a: &a {}\nb: [{}]",
            "x".repeat(100_000),
            "*a,".repeat(10_000)
        ))
        .contains("aliases expand")
    );
}

#[test]
fn absurd_nesting_is_refused() {
    let through_aliases: String = (1..200)
        .map(|n| format!("l{n}: &l{n} [*l{}]\n", n - 1))
        .collect();
    for text in [
        "[".repeat(100_000),
        "- ".repeat(100_000),
        "{\"a\":".repeat(100_000) + "1" + &"}".repeat(100_000),
        format!("l0: &l0 x\n{through_aliases}"),
    ] {
        assert!(
            error(&text).contains("more than 100 levels"),
            "{}",
            &text[..20]
        );
    }
}
