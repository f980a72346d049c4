//! The device's commands that may compile code or start threads, made harmless to the application.
//!
//! Each hides ash's command of the same name, so that no caller can forget. lavapipe runs LLVM even for a view or a
//! sampler, and layers start threads at the first submission.

use ash::prelude::VkResult;
use ash::vk;

use super::LogicalDevice;
use crate::host::exit::Renewal;
use crate::host::{sheltered, without_signals};

type Callbacks<'a> = Option<&'a vk::AllocationCallbacks<'a>>;

/// Each row is a command, after what else it runs within.
macro_rules! sheltered_commands {
    ($($within:ident: $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {
        impl LogicalDevice {$(
            /// # Safety
            /// As for the Vulkan command.
            pub unsafe fn $name(&self, $($argument: $type),*) -> $result {
                static EXIT_HANDLER: Renewal = Renewal::new();
                // SAFETY: the caller's promise.
                let result = sheltered(|| $within(|| unsafe { self.0.$name($($argument),*) }));
                EXIT_HANDLER.after_call();
                result
            }
        )*}
    };
}

/// A compilation can take seconds, in which the user must be able to interrupt the program.
fn with_signals<R>(work: impl FnOnce() -> R) -> R {
    work()
}

sheltered_commands! {
    with_signals: create_image(info: &vk::ImageCreateInfo, callbacks: Callbacks) -> VkResult<vk::Image>;
    with_signals: create_image_view(info: &vk::ImageViewCreateInfo, callbacks: Callbacks) -> VkResult<vk::ImageView>;
    with_signals: create_sampler(info: &vk::SamplerCreateInfo, callbacks: Callbacks) -> VkResult<vk::Sampler>;
    with_signals: create_shader_module(info: &vk::ShaderModuleCreateInfo, callbacks: Callbacks)
        -> VkResult<vk::ShaderModule>;
    with_signals: create_graphics_pipelines(
        cache: vk::PipelineCache, infos: &[vk::GraphicsPipelineCreateInfo], callbacks: Callbacks
    ) -> Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>;
    without_signals: queue_submit(queue: vk::Queue, infos: &[vk::SubmitInfo], fence: vk::Fence) -> VkResult<()>;
}
