//! Several recorders on one device.

use std::time::Duration;

use arbvk_vk_backend::*;

use crate::rig::*;

#[test]
fn a_late_reader_does_not_zero_what_another_has_written() {
    every_way(|rig| {
        let texture = rig.image(Format::Rgba8, [1, 1]);
        rig.canvas([1, 1]);
        rig.paint_image(&texture)?;
        let mut other = Rig::new(&rig.device);
        other.upload(&texture, texture.region(0), &GREEN);
        other.recorder.flush()?;
        assert_eq!(rig.pixels(&texture), [GREEN]);
        Ok(())
    });
}

#[test]
fn threads_draw_from_shared_objects_and_wait_on_fences() {
    with_options(Options::default(), |rig| {
        let texture = rig.picture(&[[RED]]);
        let (uploaded, device, program) = (rig.recorder.fence()?, &rig.device, &rig.textured);
        let work = |shade: u8| {
            assert_eq!(uploaded.wait(Duration::MAX), Ok(true));
            let mut rig = Rig { textured: program.clone(), ..Rig::new(device) };
            for _ in 0..20 {
                let canvas = rig.canvas([2, 1]);
                rig.paint([shade; 4]).unwrap();
                rig.recorder.set_scissor(Some(rect(0, 0, 1, 1)));
                rig.paint_image(&texture).unwrap();
                rig.recorder.set_scissor(None);
                assert_eq!(rig.pixels(&canvas), [RED, [shade; 4]]);
            }
        };
        std::thread::scope(|scope| (0..4).for_each(|shade| drop(scope.spawn(move || work(shade)))));
        Ok(())
    });
}

#[test]
fn a_busy_recorder_takes_over_the_descriptor_sets_of_an_idle_one() {
    with_options(Options::default(), |idle| {
        let (red, green) = (idle.picture(&[[RED]]), idle.picture(&[[GREEN]]));
        let (view, sampler) =
            (ImageView::new(&red, &ViewDesc::default())?, Sampler::new(&idle.device, &Default::default())?);
        let canvas = idle.canvas([1, 1]);
        let sets_after_painting = |rig: &mut Rig| {
            rig.paint_texture(&view, &sampler).unwrap();
            assert_eq!(rig.pixels(&canvas), [RED]);
            rig.recorder.counters().descriptor_sets_written
        };
        assert_eq!([sets_after_painting(idle), sets_after_painting(idle)], [1, 1]);

        let mut busy = Rig::new(&idle.device);
        let busy_canvas = busy.canvas([1, 1]);
        // Kept alive, since the sets of dead views are given up anyway.
        let views: Vec<_> = (0..17_000).map(|_| ImageView::new(&green, &ViewDesc::default())).collect::<Result<_>>()?;
        for view in &views {
            busy.paint_texture(view, &sampler)?;
            busy.recorder.flush_if_heavy()?;
        }
        assert_eq!(busy.pixels(&busy_canvas), [GREEN]);
        assert_eq!(sets_after_painting(idle), 2);
        Ok(())
    });
}
