package io.exclusiveschedule.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.FieldVisitor;
import org.springframework.asm.Handle;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.asm.SpringAsmInfo;

/** The jars are compiled on Boot 4. A member that Boot 3 lacks would otherwise show only when its line is run. */
class LinkageTest {
    // The JDK's, and optional libraries that none of these applications has.
    private static final List<String> NOT_CHECKED =
            List.of("[", "java/", "javax/", "jakarta/persistence/", "org/springframework/orm/", "redis/clients/");

    // Called only once the registry backend has found that Spring Integration has them.
    private static final Set<String> GUARDED = Set.of(
            "tryLock(Ljava/time/Duration;Ljava/time/Duration;)Z", "renewLock(Ljava/lang/Object;Ljava/time/Duration;)V");

    private final Set<Use> uses = new LinkedHashSet<>();
    private final Map<String, Members> classes = new HashMap<>();

    @Test
    void everyMethodAndFieldThatTheLibraryUsesIsThereAndVisible() throws IOException {
        Set<String> classPath = new LinkedHashSet<>();
        for (String module :
                List.of("web", "on-redis-registry", "on-redisson", "woven-at-load-time", "on-mongo", "jersey")) {
            classPath.addAll(Launch.classPathOf(module));
        }
        List<URL> urls = new ArrayList<>();
        for (String entry : classPath) {
            urls.add(Path.of(entry).toUri().toURL());
            if (Path.of(entry).getFileName().toString().startsWith("lock-")) {
                collectUses(entry);
            }
        }

        try (URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), null)) {
            assertThat(uses).anyMatch(use -> use.owner().startsWith("org/redisson/"));
            assertThat(uses.stream()
                            .filter(use -> NOT_CHECKED.stream().noneMatch(use.owner()::startsWith))
                            .filter(use -> !GUARDED.contains(use.member()))
                            .filter(use -> !resolves(use.owner(), use.member(), loader)))
                    .isEmpty();
        }
    }

    private void collectUses(String path) throws IOException {
        try (JarFile jar = new JarFile(path)) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().endsWith(".class")) {
                    new ClassReader(jar.getInputStream(entry)).accept(new UseCollector(entry.getName()), 0);
                }
            }
        }
    }

    private boolean resolves(String owner, String member, ClassLoader loader) {
        Members members = classes.computeIfAbsent(owner, name -> Members.of(name, loader));
        return members.visible.contains(member)
                || members.parents.stream().anyMatch(parent -> resolves(parent, member, loader));
    }

    private record Use(String by, String owner, String member) {}

    private final class UseCollector extends ClassVisitor {
        private final String by;

        UseCollector(String by) {
            super(SpringAsmInfo.ASM_VERSION);
            this.by = by;
        }

        @Override
        public MethodVisitor visitMethod(int access, String method, String type, String signature, String[] thrown) {
            return new MethodVisitor(api) {
                @Override
                public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
                    uses.add(new Use(by, owner, name + descriptor));
                }

                @Override
                public void visitMethodInsn(
                        int opcode, String owner, String name, String descriptor, boolean onInterface) {
                    uses.add(new Use(by, owner, name + descriptor));
                }

                @Override
                public void visitInvokeDynamicInsn(
                        String name, String descriptor, Handle factory, Object... arguments) {
                    for (Object argument : arguments) {
                        if (argument instanceof Handle target) {
                            uses.add(new Use(by, target.getOwner(), target.getName() + target.getDesc()));
                        }
                    }
                }
            };
        }
    }

    /** What a class offers to the library: nothing, if it is missing. */
    private static final class Members extends ClassVisitor {
        final Set<String> visible = new LinkedHashSet<>();
        final List<String> parents = new ArrayList<>();
        private final boolean ours;

        private Members(String name) {
            super(SpringAsmInfo.ASM_VERSION);
            ours = name.startsWith("io/exclusiveschedule/");
        }

        static Members of(String name, ClassLoader loader) {
            Members members = new Members(name);
            try (InputStream bytes = loader.getResourceAsStream(name + ".class")) {
                if (bytes != null) {
                    ClassReader reader = new ClassReader(bytes);
                    reader.accept(members, ClassReader.SKIP_CODE);
                    Stream.ofNullable(reader.getSuperName()).forEach(members.parents::add);
                    members.parents.addAll(List.of(reader.getInterfaces()));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return members;
        }

        @Override
        public FieldVisitor visitField(int access, String name, String descriptor, String signature, Object value) {
            offer(access, name + descriptor);
            return null;
        }

        @Override
        public MethodVisitor visitMethod(
                int access, String name, String descriptor, String signature, String[] thrown) {
            offer(access, name + descriptor);
            return null;
        }

        private void offer(int access, String member) {
            if (ours || (access & (Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED)) != 0) {
                visible.add(member);
            }
        }
    }
}
