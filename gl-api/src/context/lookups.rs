//! Finding the shared objects that programs name for nearly every draw.

use std::sync::Arc;

use translator::TextureTarget;

use super::Context;
use super::lists::List;
use crate::error::{Result, ensure};
use crate::objects::{Buffer, Held, KnownNames, SharedNames, Texture};

#[derive(Default)]
pub(super) struct Known {
    buffers: KnownNames<Buffer>,
    textures: KnownNames<Texture>,
    lists: KnownNames<List>,
}

/// How a command treats a name that has no object.
#[derive(Clone, Copy, PartialEq)]
pub enum Unbound {
    Created,
    /// The core profile's rule for binding.
    CreatedIfGenerated,
}

/// Finds or makes the object of a name that is not remembered.
#[inline(never)]
fn look_up<T>(
    (known, shared): (&mut KnownNames<T>, &SharedNames<T>),
    (name, unbound): (u32, Unbound),
    remembers: bool,
    create: impl FnOnce() -> Arc<T>,
) -> Result<Option<Held<T>>> {
    let mut names = shared.lock();
    ensure!(unbound == Unbound::Created || names.is_used(name), InvalidOperation, "the name was never generated");
    names.get_or_create(name, create)?;
    Ok(known.learn(&names, name, remembers))
}

impl Context {
    /// A context that only loads objects may sit idle while another deletes them, and must not keep them alive.
    fn remembers_names(&self) -> bool {
        self.renderer.has_drawn() || self.renderer.sibling.is_alone()
    }

    /// The rule for the commands that bind a name.
    #[inline]
    pub fn binding_rule(&self) -> Unbound {
        if self.api.is_strictly_core() { Unbound::CreatedIfGenerated } else { Unbound::Created }
    }

    /// The buffer that binding `name` gives, which that may create.
    #[inline]
    pub fn buffer_to_bind(&mut self, name: u32) -> Result<Option<Held<Buffer>>> {
        match self.known.buffers.get(&self.shared.buffers, name) {
            known if known.is_some() || name == 0 => Ok(known.cloned()),
            _ => {
                let (named, remembers) = ((name, self.binding_rule()), self.remembers_names());
                let create = || Arc::new(Buffer::new(name));
                look_up((&mut self.known.buffers, &self.shared.buffers), named, remembers, create)
            }
        }
    }

    /// The same for a texture, which must be of `target`.
    #[inline]
    pub fn texture_to_bind(
        &mut self,
        name: u32,
        target: TextureTarget,
        rule: Unbound,
    ) -> Result<Option<Held<Texture>>> {
        let texture = match self.known.textures.get(&self.shared.textures, name) {
            known if known.is_some() || name == 0 => known.cloned(),
            _ => {
                let (remembers, create) = (self.remembers_names(), || Texture::new(name, target, self.api.row.profile));
                look_up((&mut self.known.textures, &self.shared.textures), (name, rule), remembers, create)?
            }
        };
        let has_other_target = texture.as_ref().is_some_and(|texture| texture.target != target);
        ensure!(!has_other_target, InvalidOperation, "the texture was first bound to another target");
        Ok(texture)
    }

    #[inline]
    pub(super) fn list(&mut self, name: u32) -> Option<Held<List>> {
        self.known.lists.get(&self.shared.lists, name).cloned().or_else(|| self.look_up_list(name))
    }

    #[inline(never)]
    fn look_up_list(&mut self, name: u32) -> Option<Held<List>> {
        let remembers = self.remembers_names();
        self.known.lists.learn(&self.shared.lists.lock(), name, remembers)
    }

    /// Frees the name, and returns its buffer if it had one.
    pub fn remove_buffer(&mut self, name: u32) -> Option<Arc<Buffer>> {
        self.known.buffers.change(&self.shared.buffers, name, |names| names.remove(name))
    }

    pub fn remove_texture(&mut self, name: u32) -> Option<Arc<Texture>> {
        self.known.textures.change(&self.shared.textures, name, |names| names.remove(name))
    }

    pub fn remove_lists(&mut self, names: std::ops::Range<u32>) {
        if names.len() == 1 {
            self.known.lists.change(&self.shared.lists, names.start, |lists| lists.remove(names.start));
        } else {
            self.shared.lists.lock().remove_range(names);
            self.known.lists.release_deleted(&self.shared.lists);
        }
    }

    pub(super) fn store_list(&mut self, name: u32, list: List) -> Result {
        self.known.lists.change(&self.shared.lists, name, |lists| {
            lists.make_room_for_object().map(|()| lists.insert(name, Arc::new(list)))
        })
    }

    /// Lets go of objects that other contexts have deleted.
    pub(super) fn release_deleted(&mut self) {
        self.known.buffers.release_deleted(&self.shared.buffers);
        self.known.textures.release_deleted(&self.shared.textures);
        self.known.lists.release_deleted(&self.shared.lists);
    }
}
