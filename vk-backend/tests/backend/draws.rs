//! Draws and clears: their pictures, and what they cost.

use arbvk_vk_backend::*;

use crate::rig::*;

const ADD: BlendEquation = BlendEquation { src: BlendFactor::One, dst: BlendFactor::One, op: BlendOp::Add };

#[test]
fn state_outlasts_passes_submissions_and_helper_draws() {
    every_way(|rig| {
        let canvas = rig.canvas([2, 1]);
        rig.recorder.set_scissor(Some(rect(1, -5, 100, 100)));
        rig.recorder.set_blend(&Blend { enabled: 1, equations: [[ADD; 2]; 8], ..Blend::default() });
        rig.paint(RED)?;
        rig.recorder.flush()?;
        rig.paint(GREEN)?;
        rig.recorder.clear(&Clear { write_masks: [8; 8], ..clear_to(WHITE) })?;
        rig.paint(BLUE)?;
        assert_eq!(rig.pixels(&canvas), [[0, 0, 0, 255], WHITE]);
        Ok(())
    });
}

#[test]
fn depth_and_stencil_tests_choose_pixels() {
    every_way(|rig| {
        let (color, depth) = rig.deep_canvas([3, 1]);
        rig.recorder.clear(&Clear { depth: Some(1.0), stencil: Some(5), ..clear_to(RED) })?;
        rig.recorder.clear(&Clear { depth: Some(0.25), scissor: Some(rect(0, 0, 1, 1)), ..Clear::default() })?;
        let masked =
            Clear { stencil: Some(0xf2), stencil_mask: 3, scissor: Some(rect(2, 0, 1, 1)), ..Clear::default() };
        rig.recorder.clear(&masked)?;
        let (compare, pass) = (Compare::Equal, StencilOp::IncrementClamp);
        let face =
            StencilFace { compare, pass, reference: 5, compare_mask: 255, write_mask: 255, ..Default::default() };
        let tests = DepthStencil {
            depth_test: Some(Compare::Less),
            depth_write: true,
            stencil: Some([face; 2]),
            depth_bounds: None,
        };
        rig.recorder.set_depth_stencil(&tests);
        rig.recorder.set_viewport(&Viewport { rect: rect(0, 0, 3, 1), depth: [0.5, 0.5] });
        rig.paint(GREEN)?;
        assert_eq!(rig.pixels(&color), [RED, GREEN, RED]);
        assert_eq!((rig.depths(&depth), rig.stencil(&depth)), (vec![25, 50, 100], vec![5, 6, 6]));
        Ok(())
    });
}

#[test]
fn culling_follows_the_front_face() {
    every_way(|rig| {
        for (front_face, expected) in [(FrontFace::Clockwise, RED), (FrontFace::CounterClockwise, CLEAR)] {
            let canvas = rig.canvas([1, 1]);
            rig.recorder.set_raster(&Raster { cull: Cull::Back, front_face, ..Raster::default() });
            rig.paint(RED)?;
            assert_eq!(rig.pixels(&canvas), [expected]);
        }
        Ok(())
    });
}

#[test]
fn buffers_feed_indexed_draws_across_submissions() {
    every_way(|rig| {
        let canvas = rig.canvas([1, 1]);
        let vertices = Buffer::new(&rig.device, bytemuck::bytes_of(&[RED, GREEN].map(flat_attributes)))?;
        let indices = Buffer::new(&rig.device, bytemuck::bytes_of(&[9u16, 9, 1, 2, 3]))?;
        rig.recorder.set_program(&rig.flat);
        for (offset, expected) in [(0, RED), (32, GREEN)] {
            rig.recorder.set_index_buffer(Source::Buffer(&indices, 2), IndexType::U16);
            rig.recorder.set_vertex_buffers(&[Source::Buffer(&vertices, offset)]);
            rig.recorder.draw_indexed(1..4, -1, 1)?;
            assert_eq!(rig.pixels(&canvas), [expected]);
        }
        rig.recorder.set_vertex_buffers(&[Source::Buffer(&vertices, 0)]);
        assert!(matches!(rig.recorder.draw_indexed(1..4, -1, 1), Err(Error::Misuse(_))));
        rig.recorder.set_index_buffer(Source::Buffer(&indices, 2), IndexType::U16);
        drop((vertices, indices));
        assert!(matches!(rig.recorder.draw_indexed(2..5, 0, 1), Err(Error::Misuse(_))));
        rig.recorder.draw_indexed(1..4, -1, 1)?;
        assert_eq!(rig.pixels(&canvas), [RED]);
        Ok(())
    });
}

#[test]
fn attachments_may_have_gaps_and_masks_of_their_own() {
    every_way(|rig| {
        let (first, third) = (rig.image(Format::Rgba8, [1, 1]), rig.image(Format::Rgba8, [2, 1]));
        let mut target = Target::of(&Attachment::new(&first));
        target.colors[2] = Some(Attachment::new(&third));
        rig.recorder.set_target(&target);
        rig.recorder.clear(&Clear { write_masks: [15, 15, 10, 0, 0, 0, 0, 0], ..clear_to(WHITE) })?;
        assert_eq!((rig.pixels(&first), rig.pixels(&third)), (vec![WHITE], vec![GREEN, CLEAR]));
        Ok(())
    });
}

#[test]
fn a_frame_of_draws_and_uploads_is_one_pass() {
    every_way(|rig| {
        let (canvas, _) = rig.deep_canvas([1, 1]);
        rig.recorder.clear(&Clear { depth: Some(1.0), ..clear_to(RED) })?;
        let sampler = Sampler::new(&rig.device, &SamplerDesc::default())?;
        let mut views = Vec::new();
        for index in 0..200 {
            if index < 4 {
                views.push(ImageView::new(&rig.picture(&[[[index as u8; 4]]]), &ViewDesc::default())?);
            }
            rig.paint_texture(&views[index % 4], &sampler)?;
        }
        rig.recorder.flush()?;
        let Counters {
            draws, passes, barriers, pipelines_built, pipeline_binds, descriptor_sets_written, waits, ..
        } = rig.recorder.counters();
        // On a GPU each new picture changes its layout on the way in.
        let is_global = rig.device.capabilities().has_quirk(Quirks::DRAINING_BARRIERS);
        assert_eq!([draws, passes, barriers, waits], [200, 1, if is_global { 1 } else { 5 }, 0]);
        assert_eq!([pipelines_built, pipeline_binds, descriptor_sets_written], [1, 1, 4]);
        assert_eq!(rig.pixels(&canvas), [[3; 4]]);
        Ok(())
    });
}

#[test]
fn recycled_texture_sets_show_their_new_textures() {
    with_options(Options::default(), |rig| {
        let canvas = rig.canvas([16, 1]);
        for round in 0..60 {
            for x in 0..16 {
                let texture = rig.picture(&[[[round, x, 0, 0]]]);
                rig.recorder.set_scissor(Some(rect(x.into(), 0, 1, 1)));
                rig.paint_image(&texture)?;
            }
            assert!(rig.pixels(&canvas).into_iter().eq((0..16).map(|x| [round, x, 0, 0])), "round {round}");
        }
        Ok(())
    });
}

#[test]
fn an_upload_to_a_sampled_image_keeps_its_place() {
    every_way(|rig| {
        let (texture, canvas) = (rig.picture(&[[RED]]), rig.canvas([2, 1]));
        rig.paint_image(&texture)?;
        assert!(rig.recorder.is_busy(&texture));
        rig.upload(&texture, texture.region(0), &GREEN);
        rig.recorder.set_scissor(Some(rect(1, 0, 1, 1)));
        rig.paint_image(&texture)?;
        assert_eq!(rig.pixels(&canvas), [RED, GREEN]);
        assert_eq!(rig.recorder.counters().pass_breaks(PassBreak::Upload), 1);
        Ok(())
    });
}

#[test]
fn a_target_can_be_sampled_later_or_while_attached() {
    every_way(|rig| {
        let first = rig.canvas([1, 1]);
        rig.paint(RED)?;
        let second = rig.canvas([1, 1]);
        rig.paint_image(&first)?;
        let red_everywhere = ImageView::new(&second, &ViewDesc { swizzle: [Swizzle::R; 4], ..ViewDesc::default() })?;
        rig.paint_texture(&red_everywhere, &Sampler::new(&rig.device, &SamplerDesc::default())?)?;
        assert_eq!(rig.pixels(&second), [WHITE]);
        let counters = rig.recorder.counters();
        assert_eq!([PassBreak::TargetChanged, PassBreak::Feedback].map(|why| counters.pass_breaks(why)), [1, 1]);
        Ok(())
    });
}

#[test]
fn a_border_is_exact_or_the_nearest_standard_one() {
    every_way(|rig| {
        let (texture, canvas, border) = (rig.picture(&[[RED]]), rig.canvas([2, 1]), [200, 210, 220, 230]);
        let desc = SamplerDesc { wrap: [Wrap::ClampToBorder; 3], border_color: floats(border), ..Default::default() };
        let sampler = Sampler::new(&rig.device, &desc)?;
        assert_eq!(sampler, Sampler::new(&rig.device, &desc)?);
        rig.paint_texture(&ImageView::new(&texture, &ViewDesc::default())?, &sampler)?;
        let exact = rig.device.capabilities().has(Features::CUSTOM_BORDER_COLOR);
        assert_eq!(rig.pixels(&canvas), [RED, if exact { border } else { WHITE }]);
        Ok(())
    });
}

#[test]
fn only_the_named_calls_change_the_epoch() {
    every_way(|rig| {
        rig.canvas([1, 1]);
        let epoch = rig.recorder.record_epoch();
        rig.recorder.stage(5 << 20)?;
        let room = rig.recorder.record_room();
        assert_eq!(rig.recorder.alloc_records(room).1.len(), room);
        rig.paint(RED)?;
        assert_eq!((rig.recorder.record_epoch(), rig.recorder.record_room()), (epoch, 0));
        rig.recorder.renew_records(room * 3)?;
        assert!(rig.recorder.record_epoch() > epoch && rig.recorder.record_room() >= room * 3);
        rig.recorder.draw(0..3, 1)?;
        rig.recorder.flush()?;
        assert_eq!(rig.recorder.counters().passes, 1);
        assert!(matches!(rig.recorder.draw(0..3, 1), Err(Error::Misuse(_))), "the staged vertices are gone");
        Ok(())
    });
}
