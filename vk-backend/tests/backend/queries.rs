//! Occlusion and timer queries.

use arbvk_vk_backend::*;

use crate::rig::*;

#[test]
fn occlusion_spans_passes_and_submissions_and_skips_clears() {
    with_options(Options::default(), |rig| {
        rig.canvas([4, 4]);
        rig.paint(RED)?;
        let query = rig.recorder.begin_query(QueryKind::Occlusion)?;
        rig.paint(RED)?;
        rig.recorder.clear(&Clear { write_masks: [1; 8], ..clear_to(WHITE) })?;
        rig.paint(RED)?;
        rig.recorder.flush()?;
        rig.recorder.set_target(&Target { bare_size: [3, 1], ..Target::default() });
        rig.paint_nothing()?;
        rig.recorder.end_query(QueryKind::Occlusion)?;
        rig.paint_nothing()?;
        assert_eq!(rig.result(&query), 16 + 16 + 3);
        Ok(())
    });
}

#[test]
fn many_queries_share_one_pass() {
    every_way(|rig| {
        rig.canvas([1, 1]);
        let mut queries = Vec::new();
        for index in 0..300 {
            queries.push(rig.recorder.begin_query(QueryKind::Occlusion)?);
            rig.recorder.set_scissor(Some(rect(index % 2, 0, 1, 1)));
            rig.paint(RED)?;
            rig.recorder.end_query(QueryKind::Occlusion)?;
        }
        for (index, query) in queries.iter().enumerate() {
            assert_eq!(rig.result(query) > 0, index % 2 == 0);
        }
        assert_eq!(rig.recorder.counters().passes, 1);
        Ok(())
    });
}

#[test]
fn elapsed_time_lies_between_timestamps() {
    with_options(Options::default(), |rig| {
        rig.canvas([16, 16]);
        let (before, elapsed) = (rig.recorder.timestamp()?, rig.recorder.begin_query(QueryKind::TimeElapsed)?);
        rig.paint(RED)?;
        rig.recorder.finish()?;
        rig.recorder.end_query(QueryKind::TimeElapsed)?;
        let after = rig.recorder.timestamp()?;
        let [before, elapsed, after] = [before, elapsed, after].map(|query| rig.result(&query));
        assert!(0 < elapsed && elapsed <= after - before, "{elapsed} ns from {before} to {after}");
        Ok(())
    });
}
