//! Experiment files and `samples.xml`.

use wavemill::experiment::samples;

use super::{column, json};
use crate::support::Folder;

#[test]
fn an_experiment_file_lists_the_grid_and_flags_override_it() {
    let folder = Folder::new();
    folder.write("study/sample.txt", "aab\nabb\nbba\n");
    let text = "sources = ['sample.txt', { name = 'big', source = 'island', size = 9 }]\njobs = 3\n\
                [options]\nsize = 6\n[vary]\nheuristic = ['mrv', 'spiral']\npattern-size = [2]";
    folder.write("study/it.toml", format!("\u{feff}{}", text.replace('\n', "\r\n")));
    let result = json(&folder, "compare study/it.toml");
    assert_eq!(column(&result, "source"), "sample.txt sample.txt big big");
    assert_eq!(column(&result, "size"), "6x6 6x6 9x9 9x9");
    assert_eq!(column(&result, "pattern-size") + &column(&result, "jobs"), "2 2 2 23 3 3 3");

    let result = json(&folder, "compare study/it.toml --heuristic random --size 4 --jobs 1");
    assert_eq!(["heuristic", "size", "jobs"].map(|key| column(&result, key)), ["random random", "4x4 4x4", "1 1"]);
}

#[test]
fn a_fault_in_an_experiment_file_is_shown_on_its_line() {
    let folder = Folder::new();
    for (text, phrases) in [
        ("sources = ['beach']\njbos = 3", ["it.toml:2", "`jobs`"]),
        ("sources = ['beach']\njobs = 0", ["it.toml:2", "at least one"]),
        ("sources = ['beach']\nsize = [5, 6]", ["it.toml:2", "[vary]"]),
        ("sources = ['beach']\n[vary]\nheuristic = ['mrv', 'best']", ["it.toml:3", "`entropy`"]),
        ("sources = ['beach']\n[vary]\nsize = []", ["it.toml:3", "from 1"]),
        ("sources = ['beach']\n[options]\nsise = 4", ["it.toml:3", "`size`"]),
        ("sources = [\n'beech']", ["it.toml:2", "`beach`"]),
        ("sources = [\n{ size = 3 }]", ["it.toml:2", "names no source"]),
        ("sources = ['it.toml']", ["it.toml:1", "`sources`"]),
        ("[vary]\nsize = [3]", ["it.toml", "no list of `sources`"]),
    ] {
        folder.write("it.toml", text);
        folder.fails("compare it.toml", 2, &phrases);
    }
}

#[test]
fn a_grid_past_the_limit_is_refused_before_it_is_laid_out() {
    let (folder, list) = (Folder::new(), format!("{:?}", Vec::from_iter(1..=200)));
    folder.write("it.toml", format!("sources = ['beach']\n[vary]\nsize = {list}\nbudget = {list}"));
    folder.fails("compare it.toml", 2, &["40000 rows"]);
}

#[test]
fn samples_xml_gives_a_row_for_each_entry_with_gumins_defaults() {
    let folder = Folder::new();
    folder.ok("generate beach --size 2 --pin 0,0=water --pin 1,0=sand --pin 1,1=grass -o samples/Isle.png");
    let set = r#"<set><tiles><tile name="a"/></tiles><neighbors><neighbor left="a" right="a"/></neighbors>
        <subsets><subset name="All"><tile name="a"/></subset></subsets></set>"#;
    folder.write("tilesets/One.xml", set);
    let list = r#"<samples>
        <overlapping name="Isle" N="2" width="9" height="7" periodicInput="False" ground="0" limit="3"/>
        <overlapping name="Isle" size="6" symmetry="2" periodic="True" ground="-4" heuristic="MRV"/>
        <!-- <overlapping name="Gone"/> -->
        <simpletiled name="One" subset="All"/>
    </samples>"#;
    let entries = samples(&folder.write("samples.xml", list)).unwrap();
    let flags: Vec<String> = entries.iter().map(|entry| entry.source.options.flags().join(" ")).collect();
    assert_eq!(flags[0], "--size 9x7 --pattern-size 2 --symmetry 8 --periodic-input=false");
    assert!(
        flags[1].contains("--pattern-size 3 --symmetry 2 --periodic-input --ground=-4 --heuristic mrv"),
        "{flags:?}"
    );
    assert_eq!(flags[2], "--size 24x24 --subset All");

    let result = json(&folder, "compare samples.xml --jobs 2 --out study");
    assert_eq!(column(&result, "source"), "Isle Isle (2) One All");
    assert_eq!(column(&result, "heuristic"), "entropy mrv entropy");

    folder.write("samples.xml", "<samples>\n<overlapping name='Isle' size='0'/></samples>");
    folder.fails("compare samples.xml", 2, &["samples.xml:2"]);
}
