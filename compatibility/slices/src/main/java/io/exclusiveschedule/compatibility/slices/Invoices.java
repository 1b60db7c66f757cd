package io.exclusiveschedule.compatibility.slices;

import java.util.stream.Stream;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.CrudRepository;

interface Invoices extends CrudRepository<Invoice, Long> {
    @Query("select invoice.token from Invoice invoice")
    Stream<Long> tokens();
}
