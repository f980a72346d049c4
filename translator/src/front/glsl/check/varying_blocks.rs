//! `in` and `out` blocks, `gl_in` among them: see [`VaryingBlock`].

use super::scope::{Entity, Home, Variable};
use super::{BlockDeclaration, Checker, Declarator, LayoutWord, Operand, Qualifier};
use crate::diagnostics::Location;
use crate::front::glsl::dialect::Needs;
use crate::front::glsl::library::variables;
use crate::front::glsl::limit;
use crate::front::glsl::report::Checked;
use crate::ir::{
    Builtin, Expr, ExprKind, Global, Handle, INPUT_PREFIX, PER_VERTEX, Stage, Storage, Type, VaryingBlock,
};

/// A block as its globals are made from it.
struct Outline<'a> {
    name: &'a str,
    is_input: bool,
    members: Vec<(&'a str, Type, Option<Builtin>)>,
    /// The length, perhaps unknown, of an array of blocks.
    array: Option<Option<u32>>,
    at: Location,
}

/// The name of a block's global for `member`, or with no member for the whole.
fn global_name(block: &str, is_input: bool, member: &str) -> String {
    format!("{}{block}.{member}", if is_input { INPUT_PREFIX } else { "" })
}

fn entity(global: Handle<Global>) -> Entity {
    Entity::Variable(Variable { home: Home::Global(global), read_only: false })
}

impl<'a> Checker<'a> {
    pub(super) fn has_varying_block(&self, name: &str, is_input: bool) -> bool {
        let is_named = |block: &VaryingBlock| *self.shader.globals[block.whole].name == global_name(name, is_input, "");
        self.shader.varying_blocks.iter().any(is_named)
    }

    pub(super) fn varying_block(&mut self, block: &BlockDeclaration) -> Checked {
        let outline = self.outline(block)?;
        let is_builtin = outline.name == PER_VERTEX;
        if is_builtin && !outline.is_input {
            return self.redeclare_outputs(block, &outline);
        }
        let instance = block.instance.map(|instance| self.text(instance));
        if is_builtin && (self.shader.stage, instance) != (Stage::Geometry, Some("gl_in")) {
            return self.report.fail(outline.at, "the only input of `gl_PerVertex` is a geometry shader's `gl_in`");
        }
        let members = self.add_members(&outline)?;
        for (&global, &(qualifiers, Declarator { identifier, .. })) in members.iter().zip(&block.members) {
            self.qualify(global, qualifiers.words, identifier.at);
            if instance.is_none() {
                self.bind(identifier, entity(global))?;
            }
        }
        let whole = self.add_whole(&outline, members, instance.is_some())?;
        match block.instance {
            Some(instance) if is_builtin => self.scopes.bind_globally(instance.name, entity(whole)),
            Some(instance) => self.bind(instance, entity(whole))?,
            None => {}
        }
        Ok(())
    }

    /// `gl_in`, where the shader has not redeclared it.
    pub(super) fn implicit_vertices(&mut self, at: Location) -> Checked<Entity> {
        let mut members = Vec::new();
        for name in variables::PER_VERTEX_MEMBERS {
            if let Some((builtin, _)) = variables::variable(name, Stage::Geometry)
                && (self.dialect.has(variables::needs(builtin, name)) || !self.options.strict)
            {
                members.push((name, variables::type_of(builtin, &mut self.shader.types), Some(builtin)));
            }
        }
        let outline = Outline { name: PER_VERTEX, is_input: true, members, array: Some(None), at };
        let members = self.add_members(&outline)?;
        self.add_whole(&outline, members, true).map(entity)
    }

    /// Checks all that does not depend on which block it is.
    fn outline(&mut self, block: &BlockDeclaration) -> Checked<Outline<'a>> {
        let (name, at, direction) = (self.text(block.name), block.name.at, block.qualifiers.words);
        let is_input = direction == Qualifier::IN;
        self.require(Needs::V150, "an `in` or `out` block", at);
        self.allow_layout(block.qualifiers.layout, LayoutWord::empty(), at)?;
        match (self.shader.stage, is_input) {
            (Stage::Vertex, true) => return self.report.fail(at, "a vertex shader's inputs cannot be in a block"),
            (Stage::Fragment, false) => {
                return self.report.fail(at, "a fragment shader's outputs cannot be in a block");
            }
            (Stage::Geometry, true) if block.array.is_none() => {
                return self.report.fail(at, "a geometry shader's input block must be an array");
            }
            _ if self.has_varying_block(name, is_input) => {
                return self.report.fail(at, format_args!("the block `{name}` has already been declared or used"));
            }
            _ if block.members.is_empty() => return self.report.fail(at, "a block needs at least one member"),
            _ if name != PER_VERTEX => self.check_spelling(block.name)?,
            _ => {}
        }
        self.report.within(limit::MEMBERS, block.members.len(), at)?;
        self.block_names.push(block.name);
        let mut members = Vec::<(_, _, _)>::new();
        for &(qualifiers, member @ Declarator { identifier, ty, .. }) in &block.members {
            let (text, at) = (self.text(identifier), identifier.at);
            if !qualifiers.only(direction | Qualifier::INVARIANT | Qualifier::CENTROID | Qualifier::INTERPOLATION) {
                return self.report.fail(at, "a member of this block cannot have these qualifiers");
            }
            if members.iter().any(|earlier| earlier.0 == text) {
                return self.report.fail(at, format_args!("the block already has a member `{text}`"));
            }
            self.require_value_type(ty, at)?;
            self.check_varying_type(Storage::Varying, ty, at)?;
            let builtin = match name {
                PER_VERTEX => Some(self.builtin_member(member)?),
                _ => self.check_spelling(identifier).map(|()| None)?,
            };
            members.push((text, ty, builtin));
        }
        let array = block.array.map(|size| self.array_of(Type::FLOAT, size, at)).transpose()?;
        let array = array.and_then(|array| self.shader.types.element(array)).map(|(_, length)| length);
        Ok(Outline { name, is_input, members, array, at })
    }

    fn builtin_member(&mut self, Declarator { identifier, ty, .. }: Declarator) -> Checked<Builtin> {
        let (text, at) = (self.text(identifier), identifier.at);
        let Some((builtin, _)) = variables::variable(text, Stage::Geometry).filter(|it| it.0.is_per_vertex()) else {
            return self.report.fail(at, format_args!("`{text}` is not a member of `{PER_VERTEX}`"));
        };
        self.require(variables::needs(builtin, text), format_args!("`{text}`"), at);
        if !self.can_be_builtin(builtin, ty) {
            return self.report.fail(at, format_args!("`{text}` cannot be {}", self.type_name(ty)));
        }
        Ok(builtin)
    }

    /// Whether `ty` is the built-in's own type, or only gives that a size.
    pub(super) fn can_be_builtin(&mut self, builtin: Builtin, ty: Type) -> bool {
        let own = variables::type_of(builtin, &mut self.shader.types);
        let fits = |(element, length)| Some(element) == self.unsized_element(own) && length <= builtin.most_elements();
        ty == own || (matches!(ty, Type::Array(_)) && self.shader.types.element(ty).is_some_and(fits))
    }

    /// `out gl_PerVertex`, whose members are the built-in outputs themselves.
    fn redeclare_outputs(&mut self, block: &BlockDeclaration, outline: &Outline) -> Checked {
        if block.instance.is_some() {
            return self.report.fail(outline.at, "the outputs of `gl_PerVertex` cannot have an instance name");
        }
        let is_output =
            |it: &Global| it.builtin.is_some_and(|builtin| builtin.is_per_vertex() && it.stands_for(builtin));
        if self.shader.globals.values().any(is_output) {
            self.report.tolerate(outline.at, "`gl_PerVertex` must be redeclared before any of its members is named");
        }
        let mut members = Vec::new();
        for &(qualifiers, declarator) in &block.members {
            if let Some(Entity::Variable(Variable { home: home @ Home::Global(global), .. })) =
                self.resolve(declarator.identifier)
            {
                if matches!(declarator.ty, Type::Array(_)) {
                    self.give_size(home, declarator)?;
                }
                self.qualify(global, qualifiers.words, declarator.identifier.at);
                members.push(global);
            }
        }
        self.add_whole(outline, members, false).map(drop)
    }

    fn add_members(&mut self, outline: &Outline) -> Checked<Vec<Handle<Global>>> {
        let storage = if self.is_per_vertex(outline) { Storage::PerVertex } else { Storage::Varying };
        let add = |&(name, ty, builtin)| self.add_block_global(outline, name, ty, storage, builtin);
        outline.members.iter().map(add).collect()
    }

    fn add_whole(
        &mut self,
        outline: &Outline,
        members: Vec<Handle<Global>>,
        has_instance: bool,
    ) -> Checked<Handle<Global>> {
        let ty = self.shader.types.structure(outline.name, outline.members.iter().map(|&(name, ty, _)| (name, ty)));
        self.report.within(limit::COMPONENTS, self.shader.types.components(ty) as usize, outline.at)?;
        let whole = self.add_block_global(outline, "", ty, Storage::Private, None)?;
        self.shader.varying_blocks.push(VaryingBlock { whole, members, has_instance });
        Ok(whole)
    }

    fn is_per_vertex(&self, outline: &Outline) -> bool {
        outline.is_input && self.shader.stage == Stage::Geometry
    }

    fn add_block_global(
        &mut self,
        outline: &Outline,
        member: &str,
        ty: Type,
        storage: Storage,
        builtin: Option<Builtin>,
    ) -> Checked<Handle<Global>> {
        let Outline { name, is_input, array, at, .. } = *outline;
        self.check_array_size(ty, array.flatten().unwrap_or(1), at)?;
        let ty = array.map_or(ty, |length| self.shader.types.array(ty, length));
        let global = self
            .shader
            .globals
            .push(Global { builtin, ..Global::new(&global_name(name, is_input, member), ty, storage, at) });
        if self.is_per_vertex(outline) {
            self.add_vertex_array(global, at)?;
        }
        Ok(global)
    }

    /// Member number `member` of `base`, if that is a block.
    pub(super) fn varying_member(&mut self, base: Operand, member: usize) -> Checked<Option<Operand>> {
        let Some((whole, index)) = self.shader.subscripted_global(base.expr) else { return Ok(None) };
        let Some(block) = self.shader.varying_blocks.iter().find(|block| block.whole == whole) else { return Ok(None) };
        let home = Home::Global(block.members[member]);
        let variable = self.variable(Variable { home, read_only: false }, base.at)?;
        let Some(expr) = index else { return Ok(Some(variable)) };
        self.index(variable, Operand { expr, ty: Type::INT, root: None, ..base }, base.at).map(Some)
    }

    /// Applies what is known of the blocks only once the unit has ended.
    pub(super) fn finish_varying_blocks(&mut self) -> Checked {
        for block in std::mem::take(&mut self.block_names) {
            if self.is_declared(block.name) {
                let text = self.text(block);
                self.report.tolerate(block.at, format_args!("`{text}` names a block, and cannot name anything else"));
            }
        }
        let members = self.shader.varying_blocks.iter().flat_map(|block| block.members.clone());
        Vec::from_iter(members.chain(self.vertex_arrays.clone()))
            .into_iter()
            .try_for_each(|member| self.size_inner_array(member))
    }

    /// Sizes an unsized array within an array of blocks. The linker makes it longer if another unit needs that.
    fn size_inner_array(&mut self, member: Handle<Global>) -> Checked {
        let Global { ty, builtin, location, .. } = self.shader.globals[member];
        let (Type::Array(_), Some(element)) = (ty, self.unsized_element(self.array_element(ty))) else { return Ok(()) };
        let reach = |expr: &Expr| match expr.kind {
            ExprKind::Index { base, index }
                if self.shader.subscripted_global(base).is_some_and(|it| it.0 == member && it.1.is_some())
                    && let ExprKind::Constant(index) = self.shader.exprs[index].kind =>
            {
                self.shader.words[index][0] + 1
            }
            _ => 1,
        };
        let used = self.shader.exprs.values().map(reach).max().unwrap_or(1);
        let length = builtin.and_then(Builtin::most_elements).unwrap_or(used);
        if used > length {
            return self.report.fail(location, format_args!("the index {} is out of range for an input", used - 1));
        }
        let inner = self.sized_array(element, length, location)?;
        let outer = self.shader.types.element(ty).and_then(|(_, length)| length);
        self.check_array_size(inner, outer.unwrap_or(self.shader.globals[member].used_length), location)?;
        self.shader.size_inner_array(member, length);
        self.shader.inner_arrays.push(member);
        Ok(())
    }
}
