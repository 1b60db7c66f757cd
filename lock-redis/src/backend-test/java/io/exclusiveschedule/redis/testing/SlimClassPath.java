package io.exclusiveschedule.redis.testing;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Runs code as an application would that lacks some of the tests' jars. */
public final class SlimClassPath {

    private SlimClassPath() {}

    @SuppressWarnings("unchecked")
    public static String without(String jarPattern, Class<? extends UnaryOperator<String>> code, String argument)
            throws Exception {
        String[] all = System.getProperty("java.class.path").split(File.pathSeparator, -1);
        List<URL> kept = new ArrayList<>();
        for (String entry : all) {
            if (!new File(entry).getName().matches(jarPattern)) {
                kept.add(new File(entry).toURI().toURL());
            }
        }
        if (kept.size() == all.length) {
            throw new AssertionError("No jar matches " + jarPattern);
        }
        // Left open: a client's threads load classes while they wind down.
        ClassLoader slim = new URLClassLoader(kept.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        ClassLoader original = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(slim);
        try {
            return ((UnaryOperator<String>)
                            slim.loadClass(code.getName()).getConstructor().newInstance())
                    .apply(argument);
        } finally {
            Thread.currentThread().setContextClassLoader(original);
        }
    }
}
