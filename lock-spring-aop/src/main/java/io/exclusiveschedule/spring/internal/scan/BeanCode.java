package io.exclusiveschedule.spring.internal.scan;

import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.asm.Opcodes;
import org.springframework.asm.Type;

/** Which methods of a bean call which others on {@code this}: in its class, its supertypes and their inner classes. */
public final class BeanCode {
    private final List<Class<?>> types;
    // In the order in which a virtual call looks for its target.
    private final List<String> typeNames = new ArrayList<>();
    private final Map<MethodCode.Id, MethodCode> methods = new LinkedHashMap<>();
    private final Map<MethodCode, Set<MethodCode>> callees = new LinkedHashMap<>();

    private BeanCode(List<Class<?>> types, Collection<ClassFile> files) {
        this.types = types;
        for (Class<?> type : types) {
            typeNames.add(Type.getInternalName(type));
        }
        for (ClassFile file : files) {
            for (MethodCode method : file.methods(typeNames)) {
                methods.put(method.id, method);
            }
        }
        for (MethodCode method : methods.values()) {
            if (!method.isPartOfItsCaller() && !isOverridden(method)) {
                Set<MethodCode> reached = new LinkedHashSet<>();
                follow(method, reached);
                callees.put(method, reached);
            }
        }
    }

    /** Empty unless the bean's code refers to a method of one of these names, which is much quicker to find out. */
    public static Optional<BeanCode> ifItUses(Class<?> beanClass, Collection<String> methodNames) {
        Map<String, ClassFile> files = filesOf(beanClass);
        for (ClassFile file : files.values()) {
            for (String name : methodNames) {
                if (file.uses(name)) {
                    return Optional.of(new BeanCode(typesOf(beanClass), files.values()));
                }
            }
        }
        return Optional.empty();
    }

    public static BeanCode of(Class<?> beanClass) {
        return new BeanCode(typesOf(beanClass), filesOf(beanClass).values());
    }

    /** Whether a class calls this method of a bean. Code that it shares with the bean would mean its own. */
    public static boolean callsFromOutside(Class<?> caller, Class<?> beanClass, Method method) {
        Map<String, ClassFile> files = filesOf(caller);
        files.keySet().removeAll(filesOf(beanClass).keySet());
        return typesOf(beanClass).stream()
                .map(type -> new MethodCode.Id(
                        Type.getInternalName(type), method.getName(), Type.getMethodDescriptor(method)))
                .anyMatch(target -> files.values().stream().anyMatch(file -> file.calls(target)));
    }

    /** The class, its superclasses and then its interfaces, without those of the JDK. */
    public static List<Class<?>> typesOf(Class<?> beanClass) {
        List<Class<?>> types = new ArrayList<>();
        for (Class<?> type = beanClass; type != null; type = type.getSuperclass()) {
            types.add(type);
        }
        for (int i = 0; i < types.size(); i++) {
            Collections.addAll(types, types.get(i).getInterfaces());
        }
        types.removeIf(type -> type.getClassLoader() == null);
        return List.copyOf(new LinkedHashSet<>(types));
    }

    private static Map<String, ClassFile> filesOf(Class<?> beanClass) {
        Map<String, ClassFile> files = new LinkedHashMap<>();
        for (Class<?> type : typesOf(beanClass)) {
            read(Type.getInternalName(type), type, files);
        }
        return files;
    }

    private static void read(String name, Class<?> neighbour, Map<String, ClassFile> files) {
        ClassFile file =
                files.containsKey(name) ? null : ClassFile.read(name, neighbour).orElse(null);
        if (file != null) {
            files.put(name, file);
            file.nestedClasses().forEach(nested -> read(nested, neighbour, files));
        }
    }

    /** Each method that a reader of the source would call one, with all that it calls itself. */
    public Map<MethodCode, Set<MethodCode>> callees() {
        return callees;
    }

    /** What runs when the method is called on the bean: the method, or its override. */
    public MethodCode implementationOf(MethodCode method) {
        boolean inherited = !method.is(Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC) && !method.id.isConstructor();
        return inherited && typeNames.contains(method.id.owner())
                ? find(method.id, 0).orElse(method)
                : method;
    }

    /**
     * The methods through which a call comes to this one. That is the method itself, unless it is a private helper.
     *
     * @param isEntry tells the private methods that are no mere helpers
     */
    public Set<MethodCode> entriesTo(MethodCode method, Predicate<MethodCode> isEntry) {
        Set<MethodCode> entries = new LinkedHashSet<>();
        Set<MethodCode> seen = new HashSet<>(Set.of(method));
        Deque<MethodCode> open = new ArrayDeque<>(seen);
        while (!open.isEmpty()) {
            MethodCode next = open.remove();
            List<MethodCode> callers = !next.is(Opcodes.ACC_PRIVATE) || next.id.isConstructor() || isEntry.test(next)
                    ? List.of()
                    : callees.keySet().stream()
                            .filter(caller ->
                                    !caller.equals(next) && calleesOf(caller).contains(next))
                            .toList();
            if (callers.isEmpty()) {
                entries.add(next);
            }
            callers.stream().filter(seen::add).forEach(open::add);
        }
        return entries;
    }

    /** Whether the method uses a field of the bean, itself or through others that no proxy can override. */
    public boolean usesFieldsPastProxy(Method method) {
        MethodCode code = methods.get(MethodCode.Id.of(method));
        return code != null && usesFieldsPastProxy(code, new HashSet<>());
    }

    private boolean usesFieldsPastProxy(MethodCode method, Set<MethodCode> seen) {
        return seen.add(method)
                && (method.usesFields
                        || calleesOf(method).stream()
                                .filter(callee -> callee.isPartOfItsCaller()
                                        || callee.is(Opcodes.ACC_PRIVATE | Opcodes.ACC_FINAL))
                                .anyMatch(callee -> usesFieldsPastProxy(callee, seen)));
    }

    /** Empty for a constructor, and for a method of an inner class. */
    public Optional<Method> reflect(MethodCode method) {
        return types.stream()
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .filter(declared -> MethodCode.Id.of(declared).equals(method.id))
                .findFirst();
    }

    private Set<MethodCode> calleesOf(MethodCode caller) {
        return callees.getOrDefault(caller, Set.of());
    }

    private boolean isOverridden(MethodCode method) {
        MethodCode implementation = implementationOf(method);
        // A bridge that only makes an inherited method public replaces nothing.
        return !implementation.equals(method)
                && !(implementation.is(Opcodes.ACC_BRIDGE)
                        && implementation.calls.stream().noneMatch(MethodCode.Call::virtual));
    }

    private void follow(MethodCode method, Set<MethodCode> reached) {
        List<MethodCode> next = new ArrayList<>();
        for (MethodCode.Call call : method.calls) {
            resolve(call).ifPresent(next::add);
        }
        if (!method.instantiated.isEmpty()) {
            methods.values().stream()
                    .filter(other -> other.isInLocalClass() && method.instantiated.contains(other.id.owner()))
                    .forEach(next::add);
        }
        for (MethodCode callee : next) {
            if (reached.add(callee) && (callee.isPartOfItsCaller() || isOverridden(callee))) {
                follow(callee, reached);
            }
        }
    }

    private Optional<MethodCode> resolve(MethodCode.Call call) {
        MethodCode named = methods.get(call.target());
        if (named != null) {
            return Optional.of(call.virtual() ? implementationOf(named) : named);
        }
        int owner = typeNames.indexOf(call.target().owner());
        return call.virtual() || owner >= 0 ? find(call.target(), call.virtual() ? 0 : owner) : Optional.empty();
    }

    private Optional<MethodCode> find(MethodCode.Id like, int fromType) {
        for (String type : typeNames.subList(fromType, typeNames.size())) {
            MethodCode method = methods.get(new MethodCode.Id(type, like.name(), like.descriptor()));
            if (method != null && !method.is(Opcodes.ACC_ABSTRACT | Opcodes.ACC_PRIVATE)) {
                return Optional.of(method);
            }
        }
        return Optional.empty();
    }
}
