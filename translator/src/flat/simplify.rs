//! Operations whose result is already at hand.

use super::{Node, Term};
use crate::ir::scalar::Op;

/// The result of `op`, if no new node is needed for it.
pub fn simplify(nodes: &[Node], op: Op, operands: [Term; 3]) -> Option<Term> {
    const INT_ZERO: Term = Term::int(0);
    const INT_ONE: Term = Term::int(1);
    if let [Some(a), Some(b), Some(c)] = operands.map(Term::known) {
        return Some(Term::Constant(op.result(), op.fold([a, b, c])));
    }
    let inner = match operands[0] {
        Term::Node(index) => Some(&nodes[index as usize]),
        Term::Constant(..) => None,
    };
    Some(match (op, operands, inner) {
        // Legacy hardware, too, made zero of zero times anything.
        (Op::Multiply, [Term::ZERO, _, _] | [_, Term::ZERO, _], _) => Term::ZERO,
        (Op::Multiply, [Term::ONE, x, _], _) | (Op::Multiply | Op::Divide, [x, Term::ONE, _], _) => x,
        (Op::Add, [Term::ZERO, x, _], _) | (Op::Add | Op::Subtract, [x, Term::ZERO, _], _) => x,
        (Op::IntAdd, [INT_ZERO, x, _] | [x, INT_ZERO, _], _) | (Op::IntMultiply, [x, INT_ONE, _], _) => x,
        (Op::Mix, [x, _, Term::ZERO] | [_, x, Term::ONE], _) => x,
        (Op::Select(_), [Term::TRUE, x, _] | [Term::FALSE, _, x], _) => x,
        (Op::Select(_), [_, x, y], _) | (Op::Mix, [x, y, _], _) if x == y => x,
        (Op::BoolAnd, [Term::TRUE, x, _] | [x, Term::TRUE, _], _) => x,
        (Op::BoolAnd, [Term::FALSE, _, _] | [_, Term::FALSE, _], _) => Term::FALSE,
        (Op::BoolOr, [Term::FALSE, x, _] | [x, Term::FALSE, _], _) => x,
        (Op::BoolOr, [Term::TRUE, _, _] | [_, Term::TRUE, _], _) => Term::TRUE,
        (Op::BoolNot | Op::Negate, _, Some(&Node::Op(first, [x, ..], _))) if first == op => x,
        (Op::IntToUint, _, Some(&Node::Op(Op::UintToInt, [x, ..], _)))
        | (Op::UintToInt, _, Some(&Node::Op(Op::IntToUint, [x, ..], _))) => x,
        (Op::Clamp, [x, bounds @ ..], Some(&Node::Op(Op::Clamp, [_, first @ ..], _))) if first == bounds => x,
        _ => return None,
    })
}
