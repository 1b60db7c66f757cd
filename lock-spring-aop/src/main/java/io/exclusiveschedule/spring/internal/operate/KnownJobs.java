package io.exclusiveschedule.spring.internal.operate;

import static java.util.stream.Collectors.groupingBy;

import io.exclusiveschedule.spring.internal.declare.JobCatalog;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.runtime.Stores;
import io.exclusiveschedule.spring.internal.trigger.GivenSchedules;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds this node's jobs by name: the annotated ones, and those that code has scheduled. */
public final class KnownJobs {
    private static final int MOST_SUGGESTIONS = 30;

    private final JobCatalog catalog;
    private final Stores stores;
    private final GivenSchedules given;

    public KnownJobs(JobCatalog catalog, Stores stores, GivenSchedules given) {
        this.catalog = catalog;
        this.stores = stores;
        this.given = given;
    }

    List<KnownJob> all() {
        return Stream.concat(
                        grouped(methods(catalog.jobs().stream())),
                        given.all().stream().map(KnownJob::of))
                .sorted(Comparator.comparing(KnownJob::name))
                .toList();
    }

    boolean has(String job) {
        return given.find(job).isPresent() || declarationsOf(job).findAny().isPresent();
    }

    /** More than one only if the name is used on several stores. */
    List<KnownJob> named(String job) {
        List<KnownJob> found = given.find(job.strip())
                .map(scheduled -> List.of(KnownJob.of(scheduled)))
                .orElseGet(() -> grouped(methods(declarationsOf(job.strip()))).toList());
        if (found.isEmpty()) {
            List<String> names = all().stream().map(KnownJob::name).toList();
            throw Refusal.notFound("There is no job " + Refusal.quoted(job) + ". Names are case-sensitive; use one of "
                    + names.subList(0, Math.min(names.size(), MOST_SUGGESTIONS))
                    + (names.size() > MOST_SUGGESTIONS ? ", or another of the " + names.size() : ""));
        }
        return found;
    }

    /** The one that an action is meant for, narrowed to a method if that is given. */
    public KnownJob one(String job, @Nullable String method) {
        List<KnownJob> found = named(job);
        List<KnownJob.BeanMethod> all =
                found.stream().flatMap(known -> known.methods().stream()).toList();
        if (method != null) {
            found = grouped(all.stream()
                            .filter(candidate -> candidate.toString().equals(method.strip())))
                    .toList();
        }
        if (method != null && found.isEmpty()) {
            throw Refusal.notFound("The job " + Refusal.quoted(job) + " has no method " + Refusal.quoted(method)
                    + (all.isEmpty() ? ". Leave method out" : ". Use one of " + all));
        }
        if (found.size() > 1) {
            throw Refusal.badRequest(
                    "The job " + Refusal.quoted(job) + " is on several stores. Set method to one of " + all);
        }
        return found.get(0);
    }

    /** The job as it is now: its successor if its schedule was replaced, and itself if that was cancelled. */
    public KnownJob current(KnownJob job) {
        return job.given() == null
                ? job
                : given.find(job.name()).map(KnownJob::of).orElse(job);
    }

    private Stream<JobDeclaration> declarationsOf(String job) {
        return catalog.jobs().stream().filter(declared -> declared.name().equals(job));
    }

    private Stream<KnownJob.BeanMethod> methods(Stream<JobDeclaration> declarations) {
        return declarations.flatMap(job -> {
            List<String> beans = catalog.beansWith(job);
            return beans.stream().map(bean -> new KnownJob.BeanMethod(bean, job, beans.size() == 1));
        });
    }

    private Stream<KnownJob> grouped(Stream<KnownJob.BeanMethod> methods) {
        return methods
                .collect(groupingBy(
                        method -> List.of(method.job().name(), stores.of(method.job())),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .map(sharing -> new KnownJob(
                        sharing.get(0).job().name(), stores.of(sharing.get(0).job()), sharing, null));
    }
}
