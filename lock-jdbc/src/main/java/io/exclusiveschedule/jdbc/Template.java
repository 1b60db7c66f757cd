package io.exclusiveschedule.jdbc;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A statement over the rows of a batch, parsed once. In its source, <code>{lease}</code> is the value for the row at
 * hand, and <code>{name...}</code> lists the values for all rows.
 */
final class Template<T> implements Update.Statement<T> {

    private record Slot<T>(String textBefore, Parameter<T> parameter, boolean isList) {}

    private final Vendor vendor;
    private final Parameter<T> name;
    private final List<Slot<T>> slots = new ArrayList<>();
    private final String ending;
    private final String textForOne;

    /** The first parameter is the row's name. */
    Template(Vendor vendor, String source, List<Parameter<T>> parameters) {
        this.vendor = vendor;
        this.name = parameters.get(0);
        List<String> labels = parameters.stream().map(Parameter::label).toList();
        Matcher slot = Pattern.compile("\\{(" + String.join("|", labels) + ")(\\.\\.\\.)?}")
                .matcher(source);
        int from = 0;
        while (slot.find()) {
            Parameter<T> parameter = parameters.get(labels.indexOf(slot.group(1)));
            slots.add(new Slot<>(source.substring(from, slot.start()), parameter, slot.group(2) != null));
            from = slot.end();
        }
        ending = source.substring(from);
        textForOne = with(parameter -> vendor.placeholder(parameter.type()));
    }

    /** The source with this SQL in each parameter's place. */
    String with(Function<Parameter<T>, String> sql) {
        return slots.stream()
                .map(slot -> slot.textBefore() + sql.apply(slot.parameter()))
                .collect(Collectors.joining("", "", ending));
    }

    @Override
    public Sql of(Session session, List<T> batch) {
        List<@Nullable Object> values = new ArrayList<>(slots.size());
        if (batch.size() == 1) {
            slots.forEach(slot -> values.add(slot.parameter().value().apply(batch.get(0))));
            return new Sql(textForOne, values);
        }
        List<T> items = Batches.padded(batch);
        StringBuilder text = new StringBuilder();
        for (Slot<T> slot : slots) {
            text.append(slot.textBefore());
            text.append(slot.isList() ? list(slot.parameter(), items, values) : byRow(slot.parameter(), items, values));
        }
        return new Sql(text + ending, values);
    }

    private String list(Parameter<T> parameter, List<T> items, List<@Nullable Object> values) {
        items.forEach(item -> values.add(parameter.value().apply(item)));
        return String.join(", ", Collections.nCopies(items.size(), vendor.placeholder(parameter.type())));
    }

    // The keys of one job agree in most values, and the time for a CASE grows with the square of the batch.
    private String byRow(Parameter<T> parameter, List<T> items, List<@Nullable Object> values) {
        String placeholder = vendor.placeholder(parameter.type());
        Object first = parameter.value().apply(items.get(0));
        if (items.stream().allMatch(item -> Objects.equals(parameter.value().apply(item), first))) {
            values.add(first);
            return placeholder;
        }
        for (T item : items) {
            values.add(name.value().apply(item));
            values.add(parameter.value().apply(item));
        }
        return "CASE name" + (" WHEN " + vendor.asName("?") + " THEN " + placeholder).repeat(items.size()) + " END";
    }
}
