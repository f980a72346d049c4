!!ARBfp1.0
OPTION NV_fragment_program2;
PARAM steps = program.local[0];
SHORT TEMP half;
LONG TEMP place, bits;
SHORT OUTPUT color = result.color;
probe:
TXL half, place, texture[0], 3D;
SGTRC half.w, half, 0.5;
RET;
main:
DDX place, fragment.texcoord[0];
TXD bits, fragment.texcoord[0], place, -|place|, texture[1], 2D;
LOOP {3, 1, 1, 0};
ADDR_SSAT place.xyz, place, fragment.texcoord[A0.x + 1];
REP steps;
CAL probe (GE.z);
BRK (NE.w);
ENDREP;
ENDLOOP;
IF LT.xyzz;
PK4UB bits.x, half;
UP2H bits.yz (EQ.y), bits.x;
ELSE;
NRMH half.xyz, place;
RFL bits.xyz, half, fragment.facing;
KIL FL;
ENDIF;
X2D place.xy, place, bits, half;
DIVR place, place, steps.w;
DP2AX_SAT color, place, bits, half;
END
