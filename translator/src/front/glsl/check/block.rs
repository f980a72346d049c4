//! Interface blocks, and declarations that have only qualifiers. Each kind goes on to its own rules.

use super::{Checker, Declarator, Identifier, Operand, Qualifier, Qualifiers};
use crate::diagnostics::Location;
use crate::front::glsl::limit;
use crate::front::glsl::report::Checked;

/// `qualifiers name { members } instance[size];`
#[derive(Debug)]
pub struct BlockDeclaration {
    pub qualifiers: Qualifiers,
    pub name: Identifier,
    pub members: Vec<(Qualifiers, Declarator)>,
    pub instance: Option<Identifier>,
    /// Present if brackets follow the instance's name, with what is between them: see [`Checker::array_of`].
    pub array: Option<Option<Operand>>,
}

impl Checker<'_> {
    pub fn interface_block(&mut self, block: &BlockDeclaration) -> Checked {
        let at = block.name.at;
        if !self.scopes.is_global() {
            return self.report.fail(at, "a block cannot be declared inside a function");
        }
        let sizes = block.members.iter().map(|(_, member)| self.shader.types.components(member.ty) as usize);
        self.report.within(limit::COMPONENTS, sizes.sum(), at)?;
        if block.qualifiers.words == Qualifier::UNIFORM {
            return self.uniform_block(block);
        }
        if [Qualifier::IN, Qualifier::OUT].contains(&block.qualifiers.words) {
            return self.varying_block(block);
        }
        self.report.fail(at, "a block cannot have these qualifiers")
    }

    /// `layout(...) in;` and its like.
    pub fn default_qualifiers(&mut self, qualifiers: Qualifiers, at: Location) -> Checked {
        if !self.scopes.is_global() || qualifiers.layout.words.is_empty() {
            return self.report.fail(at, "these qualifiers apply to nothing");
        }
        if qualifiers.words == Qualifier::UNIFORM {
            return self.default_block_layout(qualifiers.layout, at);
        }
        if [Qualifier::IN, Qualifier::OUT].contains(&qualifiers.words) {
            return self.geometry_layout(qualifiers, at);
        }
        self.report.fail(at, "this layout cannot be a default")
    }
}
