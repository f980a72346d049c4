// A clear that a write mask applies to. FROM_BITS makes a COLOR of the operand.

layout(location = 0) out COLOR color;

void main() {
    color = FROM_BITS(operand);
}
