package io.exclusiveschedule.demo.node;

import java.io.IOException;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.scheduling.annotation.EnableScheduling;

/** One node. The library needs no configuration here beyond its dependencies. */
@SpringBootApplication
@EnableScheduling
public class DemoApplication {

    public static void main(String[] args) throws IOException {
        SpringApplication.run(DemoApplication.class, args)
                .getBean(DemoLink.class)
                .followCues();
    }
}
