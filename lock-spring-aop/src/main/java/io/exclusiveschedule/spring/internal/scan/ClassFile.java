package io.exclusiveschedule.spring.internal.scan;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;

/** One compiled class, read with Spring's copy of ASM. Its code is parsed only when it is asked for. */
final class ClassFile {
    private static final int CLASS = 7;
    private static final int METHOD = 10;
    private static final int INTERFACE_METHOD = 11;
    private static final int NAME_AND_TYPE = 12;

    private final ClassReader reader;
    private final String name;
    private final Set<String> usedNames = new HashSet<>();
    private final List<String> nestedClasses = new ArrayList<>();

    private ClassFile(ClassReader reader) {
        this.reader = reader;
        this.name = reader.getClassName();
        char[] buffer = new char[reader.getMaxStringLength()];
        String nested = name + "$";
        for (int i = 1; i < reader.getItemCount(); i++) {
            int offset = reader.getItem(i);
            int kind = kindAt(offset);
            if (kind == CLASS || kind == NAME_AND_TYPE) {
                String used = reader.readUTF8(offset, buffer);
                usedNames.add(used);
                if (kind == CLASS && used.startsWith(nested)) {
                    nestedClasses.add(used);
                }
            }
        }
    }

    /**
     * Empty for a class that was generated, or that is too new for this Spring to read.
     *
     * @param name with slashes, as class files have it
     * @param neighbour a class of the same loader and module
     */
    static Optional<ClassFile> read(String name, Class<?> neighbour) {
        // The module asks only the defining loader. The class would first search all of the JDK, which is far slower.
        try (InputStream bytes = neighbour.getModule().getResourceAsStream(name + ".class")) {
            return bytes == null ? Optional.empty() : Optional.of(new ClassFile(new ClassReader(bytes.readAllBytes())));
        } catch (IOException | IllegalArgumentException unreadable) {
            return Optional.empty();
        }
    }

    static Optional<ClassFile> of(Class<?> type) {
        return read(Type.getInternalName(type), type);
    }

    String name() {
        return name;
    }

    /** Whether it refers to a class, method or field of this name. Declaring one does not count. */
    boolean uses(String name) {
        return usedNames.contains(name);
    }

    /** Whether it refers to this method, on any object. */
    boolean calls(MethodCode.Id method) {
        char[] buffer = new char[reader.getMaxStringLength()];
        for (int i = 1; i < reader.getItemCount(); i++) {
            int offset = reader.getItem(i);
            if (kindAt(offset) == METHOD || kindAt(offset) == INTERFACE_METHOD) {
                int nameAndType = reader.getItem(reader.readUnsignedShort(offset + 2));
                if (method.equals(new MethodCode.Id(
                        reader.readClass(offset, buffer),
                        reader.readUTF8(nameAndType, buffer),
                        reader.readUTF8(nameAndType + 2, buffer)))) {
                    return true;
                }
            }
        }
        return false;
    }

    // The second half of a long or a double is an item with no offset.
    private int kindAt(int offset) {
        return offset == 0 ? 0 : reader.readByte(offset - 1);
    }

    List<String> nestedClasses() {
        return nestedClasses;
    }

    /**
     * Its methods, each with what it does to the bean.
     *
     * @param beanTypes the names of the bean's class and of its supertypes
     */
    List<MethodCode> methods(List<String> beanTypes) {
        List<MethodCode> methods = new ArrayList<>();
        reader.accept(
                new ClassVisitor(SpringAsmInfo.ASM_VERSION) {
                    // The weaver does not say which method its closures belong to.
                    private boolean local = name().contains("$AjcClosure");

                    @Override
                    public void visitOuterClass(String owner, String method, String descriptor) {
                        local = true;
                    }

                    @Override
                    public MethodVisitor visitMethod(
                            int access, String name, String descriptor, String signature, String[] thrown) {
                        MethodCode method = new MethodCode(
                                new MethodCode.Id(name(), name, descriptor),
                                access,
                                local && !beanTypes.contains(name()));
                        methods.add(method);
                        return new ThisTracker(method, beanTypes);
                    }
                },
                ClassReader.SKIP_DEBUG);
        return methods;
    }
}
