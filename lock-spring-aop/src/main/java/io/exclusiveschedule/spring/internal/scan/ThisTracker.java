package io.exclusiveschedule.spring.internal.scan;

import java.util.BitSet;
import java.util.List;
import org.springframework.asm.Handle;
import org.springframework.asm.Label;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;

/**
 * Follows the bean's {@code this} through one method, to tell {@code job()} from {@code self.job()}.
 *
 * <p>It goes through the code once, in the order written, and keeps one flag for each slot of the operand stack. After
 * a jump, the compiler's frame gives the stack's height, and the slots below it are as they were.
 */
final class ThisTracker extends MethodVisitor {
    // By how many slots each instruction without operands changes the stack, plus 4, from opcode 0 on. Rows of 16.
    private static final String GROWTH = "4555555556655566"
            + "................"
            + "..............34"
            + "343333.........."
            + "...............1"
            + "010111132......."
            + "3232323232323232"
            + "3232444433333332"
            + "3232.54533445534"
            + "344413311......."
            + "............3232"
            + "34............43"
            + "..33";

    private final MethodCode method;
    private final List<String> beanTypes;
    private final BitSet locals = new BitSet();
    // The top slot is the lowest bit. A call with more than 63 slots of arguments is so overlooked.
    private long stack;
    private int height;

    ThisTracker(MethodCode method, List<String> beanTypes) {
        super(SpringAsmInfo.ASM_VERSION);
        this.method = method;
        this.beanTypes = beanTypes;
        if (!method.is(Opcodes.ACC_STATIC)) {
            locals.set(0, beanTypes.contains(method.id.owner()));
        } else if (method.isPartOfItsCaller()) {
            int slot = 0;
            for (Type parameter : Type.getArgumentTypes(method.id.descriptor())) {
                if (isBeanType(parameter)) {
                    locals.set(slot);
                    break;
                }
                slot += parameter.getSize();
            }
        }
    }

    private boolean isBeanType(Type type) {
        return type.getSort() == Type.OBJECT && beanTypes.contains(type.getInternalName());
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean onInterface) {
        boolean givenThis = take(argumentSlots(descriptor)) != 0;
        boolean onThis = opcode == Opcodes.INVOKESTATIC ? givenThis || name.contains(MethodCode.WOVEN_BODY) : pop();
        if (onThis) {
            called(owner, name, descriptor, opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE);
        }
        grow(resultSlots(descriptor));
    }

    /** A lambda or a method reference: whoever makes it counts as the caller. */
    @Override
    public void visitInvokeDynamicInsn(String name, String descriptor, Handle factory, Object... arguments) {
        int slots = argumentSlots(descriptor);
        long captured = take(slots);
        for (Object argument : arguments) {
            if (argument instanceof Handle target && target.getTag() >= Opcodes.H_INVOKEVIRTUAL) {
                int kind = target.getTag();
                if (kind == Opcodes.H_INVOKESTATIC ? captured != 0 : captured >>> (slots - 1) != 0) {
                    called(
                            target.getOwner(),
                            target.getName(),
                            target.getDesc(),
                            kind == Opcodes.H_INVOKEVIRTUAL || kind == Opcodes.H_INVOKEINTERFACE);
                }
            }
        }
        grow(resultSlots(descriptor));
    }

    private void called(String owner, String name, String descriptor, boolean virtual) {
        method.calls.add(new MethodCode.Call(new MethodCode.Id(owner, name, descriptor), virtual));
    }

    private static int argumentSlots(String descriptor) {
        return (Type.getArgumentsAndReturnSizes(descriptor) >> 2) - 1;
    }

    private static int resultSlots(String descriptor) {
        return Type.getArgumentsAndReturnSizes(descriptor) & 3;
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
        Type type = Type.getType(descriptor);
        boolean writes = opcode == Opcodes.PUTFIELD || opcode == Opcodes.PUTSTATIC;
        take(writes ? type.getSize() : 0);
        if (opcode == Opcodes.GETFIELD || opcode == Opcodes.PUTFIELD) {
            method.usesFields |= pop();
        }
        if (opcode == Opcodes.GETFIELD && name.startsWith("this$") && !beanTypes.contains(owner)) {
            push(1, isBeanType(type) ? 1 : 0);
        } else if (!writes) {
            grow(type.getSize());
        }
    }

    @Override
    public void visitVarInsn(int opcode, int slot) {
        switch (opcode) {
            case Opcodes.ALOAD -> push(1, locals.get(slot) ? 1 : 0);
            case Opcodes.ILOAD, Opcodes.FLOAD -> grow(1);
            case Opcodes.LLOAD, Opcodes.DLOAD -> grow(2);
            case Opcodes.LSTORE, Opcodes.DSTORE -> grow(-2);
            default -> locals.set(slot, pop());
        }
    }

    @Override
    public void visitInsn(int opcode) {
        switch (opcode) {
            case Opcodes.DUP, Opcodes.DUP_X1, Opcodes.DUP_X2 -> duplicate(1, opcode - Opcodes.DUP);
            case Opcodes.DUP2, Opcodes.DUP2_X1, Opcodes.DUP2_X2 -> duplicate(2, opcode - Opcodes.DUP2);
            case Opcodes.SWAP -> {
                duplicate(1, 1);
                pop();
            }
            default -> grow(GROWTH.charAt(opcode) - '4');
        }
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
        if (opcode == Opcodes.NEW) {
            method.instantiated.add(type);
            grow(1);
        } else if (opcode != Opcodes.CHECKCAST) {
            grow(-1);
            grow(1);
        }
    }

    @Override
    public void visitIntInsn(int opcode, int operand) {
        grow(opcode == Opcodes.NEWARRAY ? 0 : 1);
    }

    @Override
    public void visitLdcInsn(Object value) {
        grow(value instanceof Long || value instanceof Double ? 2 : 1);
    }

    @Override
    public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
        grow(1 - dimensions);
    }

    @Override
    public void visitJumpInsn(int opcode, Label label) {
        if (opcode != Opcodes.GOTO) {
            grow(opcode >= Opcodes.IF_ICMPEQ && opcode <= Opcodes.IF_ACMPNE ? -2 : -1);
        }
    }

    /** Also follows every switch, which so needs no method here. */
    @Override
    public void visitFrame(int kind, int localCount, Object[] localTypes, int entries, Object[] types) {
        int slots = 0;
        for (int i = 0; i < entries; i++) {
            slots += Opcodes.LONG.equals(types[i]) || Opcodes.DOUBLE.equals(types[i]) ? 2 : 1;
        }
        grow(slots - height);
    }

    private void duplicate(int slots, int beneath) {
        long top = take(slots);
        long skipped = take(beneath);
        push(slots, top);
        push(beneath, skipped);
        push(slots, top);
    }

    private void grow(int slots) {
        if (slots < 0) {
            take(-slots);
        } else {
            push(slots, 0);
        }
    }

    private void push(int slots, long flags) {
        stack = (stack << slots) | flags;
        height += slots;
    }

    private boolean pop() {
        return take(1) != 0;
    }

    private long take(int slots) {
        long taken = stack & ~(-1L << slots);
        stack >>>= slots;
        height -= slots;
        return taken;
    }
}
