package io.exclusiveschedule.spring.internal.scan;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.Opcodes;
import org.springframework.asm.Type;

/** What one compiled method does to the bean that it belongs to. {@link ThisTracker} fills it in. */
public final class MethodCode {
    /** Part of the name of a method into which the AspectJ weaver has moved another's body. */
    static final String WOVEN_BODY = "_aroundBody";

    public final Id id;
    final List<Call> calls = new ArrayList<>();
    final Set<String> instantiated = new LinkedHashSet<>();
    boolean usesFields;

    private final int access;
    private final boolean inLocalClass;

    MethodCode(Id id, int access, boolean inLocalClass) {
        this.id = id;
        this.access = access;
        this.inLocalClass = inLocalClass;
    }

    boolean is(int flag) {
        return (access & flag) != 0;
    }

    boolean isInLocalClass() {
        return inLocalClass;
    }

    /** A lambda, bridge, accessor or the like: to the reader of the source it is part of the method that leads to it. */
    boolean isPartOfItsCaller() {
        return inLocalClass
                || is(Opcodes.ACC_SYNTHETIC)
                || id.name.contains(WOVEN_BODY)
                || (is(Opcodes.ACC_STATIC) && id.name.contains("$"));
    }

    /** A method as class files name it. */
    public record Id(String owner, String name, String descriptor) {
        public static Id of(Method method) {
            return new Id(
                    Type.getInternalName(method.getDeclaringClass()),
                    method.getName(),
                    Type.getMethodDescriptor(method));
        }

        // Written out: a record's own are slow until they are compiled, and start-up calls them thousands of times.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Id id
                    && name.equals(id.name)
                    && owner.equals(id.owner)
                    && descriptor.equals(id.descriptor);
        }

        @Override
        public int hashCode() {
            return 31 * owner.hashCode() + name.hashCode();
        }

        public boolean isConstructor() {
            return name.equals("<init>");
        }

        @Override
        public String toString() {
            return owner.replace('/', '.') + (isConstructor() ? "" : "." + name) + "()";
        }
    }

    /**
     * A call on the bean, or of a static method that is given the bean.
     *
     * @param virtual whether an override is called in its place
     */
    record Call(Id target, boolean virtual) {}
}
