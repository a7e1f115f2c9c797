use super::*;
use crate::table::follow::Follower;
use std::{fs, io::Write};

#[test]
fn a_file_is_followed_through_growth_truncation_and_rotation() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log.csv");
    let append = |text: &str| {
        fs::OpenOptions::new()
            .create(true)
            .append(true)
            .open(&path)
            .unwrap()
            .write_all(text.as_bytes())
            .unwrap();
    };
    append("Logger 7\nx,y\n1,");
    let mut follower = Follower::new(&path, &options(&[])).unwrap();
    let mut poll = || {
        follower
            .poll()
            .unwrap()
            .map(|new| (shown(&new.table), new.restarted))
    };
    assert_eq!(poll(), None);
    append("2\n3,4");
    assert_eq!(poll(), Some(("x|y / 1|2".into(), false)));
    assert_eq!(poll(), None);
    append("5\n");
    assert_eq!(poll(), Some(("x|y / 1|2 / 3|45".into(), false)));
    fs::write(&path, "x,y\n7,8\n").unwrap();
    assert_eq!(poll(), Some(("x|y / 7|8".into(), true)));
    fs::rename(&path, folder.path().join("old.csv")).unwrap();
    assert_eq!(poll(), None);
    append("x,y\n9,1\n9,2\n");
    assert_eq!(poll(), Some(("x|y / 9|1 / 9|2".into(), true)));
}

#[cfg(unix)]
#[test]
fn a_pipe_is_followed_to_its_end() {
    use std::os::fd::AsRawFd;
    let (reader, mut writer) = std::io::pipe().unwrap();
    let mut follower = Follower::new(
        format!("/dev/fd/{}", reader.as_raw_fd()).as_ref(),
        &options(&[]),
    )
    .unwrap();
    let mut next = || {
        let pause = || std::thread::sleep(std::time::Duration::from_millis(5));
        let new = (0..4000)
            .map(|_| pause())
            .find_map(|()| follower.poll().unwrap())
            .unwrap();
        (shown(&new.table), follower.ended())
    };
    writer.write_all(b"x,y\n1,2\n3,4").unwrap();
    assert_eq!(next(), ("x|y / 1|2".into(), false));
    drop(writer);
    assert_eq!(next(), ("x|y / 1|2 / 3|4".into(), true));
}

#[test]
fn a_gzip_is_followed_as_its_parts_arrive_and_may_be_padded() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log.csv.gz");
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(b"x,y\n1,2\n3,").unwrap();
    packer.flush().unwrap();
    let flushed = packer.get_ref().len();
    packer.write_all(b"4\n").unwrap();
    let mut whole = packer.finish().unwrap();
    whole.extend([0; 512]);

    fs::write(&path, "").unwrap();
    let mut follower = Follower::new(&path, &options(&[])).unwrap();
    let mut after = |length: usize| {
        fs::write(&path, &whole[..length]).unwrap();
        follower.poll().unwrap().map(|new| shown(&new.table))
    };
    assert_eq!(after(5), None);
    assert_eq!(after(flushed).unwrap(), "x|y / 1|2");
    assert_eq!(after(whole.len()).unwrap(), "x|y / 1|2 / 3|4");

    assert_eq!(shown(&read(&whole)), "x|y / 1|2 / 3|4");
    assert!(refusal(&whole[..flushed], &options(&[])).contains("gzip"));
}
