package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.collect.ImmutableMultimap;
import com.google.common.collect.ImmutableTable;
import com.google.common.collect.Range;
import com.google.protobuf.Api;
import com.google.protobuf.Int64Value;
import com.google.protobuf.Method;
import com.google.protobuf.Syntax;
import com.google.protobuf.UInt64Value;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.logging.LogRecord;
import java.util.stream.Stream;
import javax.sql.rowset.serial.SerialBlob;
import javax.xml.bind.JAXBElement;
import javax.xml.bind.annotation.XmlElementRef;
import javax.xml.datatype.XMLGregorianCalendar;
import org.aopalliance.intercept.MethodInterceptor;
import org.bson.types.Decimal128;
import org.bson.types.ObjectId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.openapitools.jackson.nullable.JsonNullable;
import org.postgresql.util.PGobject;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.repository.Repository;
import org.springframework.samples.shop.Owners;
import org.springframework.util.StopWatch;
import scala.jdk.javaapi.CollectionConverters;

/** The values of drivers and libraries come out as their contents, or are named as withheld. */
class LibraryValuesTest extends Served {
  private static final String ID = "507f1f77bcf86cd799439011";

  static Stream<Arguments> contents() throws Exception {
    PGobject json = new PGobject();
    json.setValue("[1]");
    return Stream.of(
        arguments(JsonNullable.of("fragile"), "'fragile'"),
        arguments(com.google.common.base.Optional.of(3), "3"),
        arguments(ImmutableMultimap.of("a", 1, "a", 2), "{'a':[1,2]}"),
        arguments(ImmutableTable.of("r", "c", 1), "{'r':{'c':1}}"),
        arguments(new ObjectId(ID), "'" + ID + "'"),
        arguments(new Decimal128(new BigDecimal("1.10")), "1.10"),
        arguments(json, "'[1]'"),
        arguments(
            new oracle.sql.TIMESTAMP(Timestamp.valueOf("2026-03-01 09:30:00")),
            "'2026-03-01T09:30:00+08:00'"),
        arguments(
            new oracle.sql.TIMESTAMPTZ(OffsetDateTime.parse("2026-03-01T09:30:00+02:00")),
            "'2026-03-01T09:30:00+02:00'"),
        arguments(new oracle.sql.NUMBER(new BigDecimal("2.5")), "2.5"),
        arguments(new SerialBlob(new byte[] {1, 2}), "'AQI='"),
        arguments(new scala.collection.immutable.Map.Map1<>("a", 1), "{'a':1}"),
        arguments(CollectionConverters.asScala(Arrays.asList(1, 2)).toList(), "[1,2]"),
        arguments(scala.Option.apply(scala.math.BigDecimal.exact("1.50")), "1.50"),
        arguments(new scala.Tuple2<>("a", 1), "['a',1]"),
        arguments(io.vavr.collection.HashMap.of("a", 1), "{'a':1}"),
        arguments(io.vavr.collection.List.of(1, 2), "[1,2]"),
        arguments(io.vavr.control.Option.of("a"), "'a'"),
        arguments(Int64Value.of(5), "5"),
        arguments(UInt64Value.of(-1), "{'value':'18446744073709551615'}"),
        arguments(
            com.google.protobuf.Timestamp.newBuilder().setSeconds(60).build(),
            "'1970-01-01T00:01:00Z'"));
  }

  @ParameterizedTest
  @MethodSource("contents")
  void aValueComesOutAsItsContents(Object value, String json) {
    assertThat(rendered(Collections.singletonMap("v", value))).isEqualTo("{'v':" + json + "}");
    assertThat(note("it", "{}")).isEmpty();
  }

  @Test
  void aPageInsideAResultKeepsItsRows() {
    assertThat(rendered(Collections.singletonMap("v", new PageImpl<>(Arrays.asList(1, 2)))))
        .contains("'content':[1,2]", "'totalElements':2");
  }

  /** As xjc writes a class. */
  public static class Order {
    protected XMLGregorianCalendar due;
    protected List<String> line;

    @XmlElementRef(name = "Remark", namespace = "urn:shop")
    protected JAXBElement<String> remark;

    public XMLGregorianCalendar getDue() {
      return due;
    }

    public void setDue(XMLGregorianCalendar due) {
      this.due = due;
    }

    public JAXBElement<String> getRemark() {
      return remark;
    }

    public void setRemark(JAXBElement<String> remark) {
      this.remark = remark;
    }

    public List<String> getLine() {
      line = line == null ? new ArrayList<>() : line;
      return line;
    }
  }

  public static class Patch {
    public JsonNullable<String> label = JsonNullable.undefined();
    public ObjectId owner;
  }

  public static class Timed {
    public String name = "a";
    public StopWatch watch = new StopWatch();
    public Range<Integer> range = Range.closed(1, 2);
  }

  public static class Service {
    Object taken;

    public Order order(Order order) {
      taken = order.remark.getName().toString();
      return order;
    }

    public Patch patch(Patch patch) {
      return patch;
    }

    public Api api(Api api) {
      taken = api;
      return api;
    }

    public Timed timed() {
      return new Timed();
    }

    public StopWatch watch() {
      return new StopWatch("lap");
    }
  }

  @Test
  void generatedAndWrappedValuesGoBothWays() {
    Service service = new Service();
    serve(b -> b.readOnlyTools(service, "order", "patch", "api"));
    String order = "{'due':'2026-03-01','line':['a'],'remark':'fragile'}";
    assertThat(call("order", "{'order':" + order + "}")).isEqualTo(order);
    assertThat(service.taken).isEqualTo("{urn:shop}Remark");
    assertThat(failure("order", "{'order':{'due':'soon'}}")).contains("due is not a valid");
    String patch = "{'label':'x','owner':'" + ID + "'}";
    assertThat(call("patch", "{'patch':" + patch + "}")).isEqualTo(patch);
    assertThat(call("patch", "{'patch':{}}")).isEqualTo("{}");

    String api = "{'name':'shop','methods':[{'request_streaming':true}],'syntax':'SYNTAX_PROTO3'}";
    assertThat(call("api", "{'api':" + api + "}"))
        .contains("'name':'shop'", "'requestStreaming':true", "'syntax':'SYNTAX_PROTO3'")
        .doesNotContain("sourceContext", "unknownFields");
    assertThat(service.taken)
        .isEqualTo(
            Api.newBuilder()
                .setName("shop")
                .addMethods(Method.newBuilder().setRequestStreaming(true))
                .setSyntax(Syntax.SYNTAX_PROTO3)
                .build());
  }

  @Test
  void aLibrarysClassIsWalkedOnlyAsFarAsATeamNamesIt() {
    serve(b -> b.readOnlyTools(new Service(), "timed"));
    assertThat(log)
        .extracting(LogRecord::getMessage)
        .anyMatch(line -> line.contains("Timed.range (Range), Timed.watch (StopWatch)"));
    assertThat(call("timed", "{}")).isEqualTo("{'name':'a'}");
    assertThat(note("timed", "{}")).contains("watch, range (no form in JSON)");
    assertThat(problems(b -> b.readOnlyTools(new Service(), "watch")))
        .contains("StopWatch, a library's class", "converter(StopWatch.class, ...)");
    serve(new Service(), "watch", t -> t.outputs("id"));
    assertThat(call("it", "{}")).isEqualTo("{'id':'lap'}");
  }

  @Test
  void anApplicationsInterfaceUnderSpringsNameIsItsOwn() {
    ProxyFactory factory = new ProxyFactory(Owners.class, (MethodInterceptor) invocation -> 3);
    factory.addInterface(Repository.class);
    serve(factory.getProxy(), "count", t -> {});
    assertThat(call("it", "{}")).isEqualTo("3");
  }
}
