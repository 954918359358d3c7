package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.swagger.annotations.ApiImplicitParam;
import io.swagger.annotations.ApiImplicitParams;
import io.swagger.annotations.ApiModelProperty;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Schema;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import javax.validation.Valid;
import javax.validation.constraints.AssertTrue;
import javax.validation.constraints.DecimalMin;
import javax.validation.constraints.Max;
import javax.validation.constraints.NotBlank;
import javax.validation.constraints.NotNull;
import javax.validation.constraints.Pattern;
import javax.validation.constraints.Size;
import lombok.Data;
import org.junit.jupiter.api.Test;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Sort;
import org.springframework.data.web.PageableDefault;
import org.springframework.format.annotation.DateTimeFormat;
import org.springframework.http.ResponseEntity;
import org.springframework.validation.annotation.Validated;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Spring MVC's, Swagger's and Bean Validation's annotations. */
class ControllersTest extends Served {
  interface Edit {}

  @Retention(RetentionPolicy.RUNTIME)
  @interface LoginUser {}

  @Data
  static class Form {
    @NotNull(groups = Edit.class)
    private Long id;

    @ApiModelProperty("Login name")
    private String name;

    @Schema(description = "Credit limit")
    @DecimalMin(value = "0", inclusive = false)
    private BigDecimal credit;

    @Pattern(regexp = "(?=.*\\d)[a-z\\d]+", flags = Pattern.Flag.CASE_INSENSITIVE)
    @Pattern(regexp = ".{0,4}")
    private String code;

    @NotBlank
    @Size(min = 2, max = 5)
    public String getName() {
      return name;
    }

    @JsonIgnore
    @AssertTrue(message = "root is reserved")
    public boolean isFree() {
      return !"root".equals(name);
    }
  }

  @RestController
  static class Users {
    @Operation(summary = "Search users")
    @ApiImplicitParams(@ApiImplicitParam(name = "tag", value = "One tag"))
    public String search(
        @PathVariable("dept") long deptNumber,
        @RequestParam(name = "q", required = false) @Parameter(description = "Words") String query,
        @RequestParam(defaultValue = "5") @Max(50) int limit,
        @RequestParam(defaultValue = "") String tag,
        @RequestParam(defaultValue = "1,2") List<Integer> states,
        @RequestParam(required = false) @DateTimeFormat(pattern = "dd/MM/yyyy") LocalDate since) {
      return deptNumber + " " + query + " " + limit + " [" + tag + "] " + states + " " + since;
    }

    public Form filter(@ModelAttribute Form form) {
      return form;
    }

    public ResponseEntity<Form> add(@Valid @RequestBody Form form) {
      return ResponseEntity.status(201).body(form);
    }

    public ResponseEntity<Void> edit(@Validated(Edit.class) @RequestBody Form form) {
      return ResponseEntity.noContent().build();
    }

    public ResponseEntity<Object> status(int status) {
      return ResponseEntity.status(status)
          .body(status == 404 ? null : Collections.singletonMap("message", "Taken"));
    }

    public String paged(
        @PageableDefault(size = 15, sort = "id", direction = Sort.Direction.DESC)
            Pageable pageable) {
      return pageable.toString();
    }

    public String cart(@LoginUser Integer userId) {
      return "cart " + userId;
    }

    public String mine(@RequestAttribute("userId") Long userId) {
      return "user " + userId;
    }
  }

  private void serveUsers(String method, boolean writes) {
    serve(new Users(), method, t -> (writes ? t.writes().allInputs() : t).bypassWebGuards());
  }

  @Test
  void requestParametersKeepTheirNamesDefaultsAndFormats() {
    serveUsers("search", false);

    assertThat(listed("it").get("description").asText()).isEqualTo("Search users");
    assertThat(schema("it", "q").get("description").asText()).isEqualTo("Words");
    assertThat(schema("it", "tag").get("description").asText()).isEqualTo("One tag");
    assertThat(required("it", "")).isEqualTo("dept");
    assertThat(call("it", "{'dept':1}")).isEqualTo("1 null 5 [] [1, 2] null");
    assertThat(call("it", "{'dept':1,'q':'a','since':'03/04/2026'}"))
        .isEqualTo("1 a 5 [] [1, 2] 2026-04-03");
    assertThat(failure("it", "{'dept':1,'limit':51}")).contains("limit", "50");
  }

  @Test
  void aValidatedBeansConstraintsAreInTheSchemaAndTheValidatorChecksTheRest() {
    serveUsers("add", true);

    assertThat(required("it", "form")).isEqualTo("name");
    assertThat(schema("it", "form.name").get("maxLength").asInt()).isEqualTo(5);
    assertThat(schema("it", "form.name").get("description").asText()).contains("Login name");
    assertThat(schema("it", "form.credit").get("description").asText()).contains("Credit limit");
    assertThat(call("it", "{'form':{'name':'ann','code':'A1'}}"))
        .isEqualTo("{'name':'ann','code':'A1'}");
    assertThat(failure("it", "{'form':{'name':'ann','credit':0}}")).contains("form.credit");
    assertThat(failure("it", "{'form':{'name':'ann','code':'ab'}}")).contains("form.code");
    assertThat(failure("it", "{'form':{'name':'ann','code':'abcd1'}}"))
        .startsWith("form.code must");
    assertThat(failure("it", "{'form':{'name':'root'}}")).isEqualTo("form.free: root is reserved");
  }

  @Test
  void onlyTheValidatedGroupCounts() {
    serveUsers("edit", true);

    assertThat(required("it", "form")).isEqualTo("id");
    assertThat(call("it", "{'form':{'id':1,'name':'x'}}"))
        .isEqualTo("The call succeeded. It returns no value.");
  }

  @Test
  void theSameBeanAsASearchFilterDemandsNothing() {
    serveUsers("filter", false);

    assertThat(call("it", "{}")).isEqualTo("{}");
    assertThat(call("it", "{'form':{'name':'a'}}")).isEqualTo("{'name':'a'}");
  }

  @Test
  void anErrorStatusIsAFailure() {
    serveUsers("status", false);

    assertThat(call("it", "{'status':200}")).isEqualTo("{'message':'Taken'}");
    assertThat(failure("it", "{'status':404}")).isEqualTo("Not found (HTTP status 404).");
    assertThat(failure("it", "{'status':409}"))
        .isEqualTo("The call failed (HTTP status 409): Taken");
  }

  @Test
  void aPageableKeepsItsDefaults() {
    serveUsers("paged", false);

    assertThat(call("it", "{'page':2}"))
        .isEqualTo("Page request [number: 1, size 15, sort: id: DESC]");
  }

  @Test
  void whatComesFromTheRequestIsNeverTheCallersToChoose() {
    assertThat(
            problems(b -> b.tool("it", new Users(), "mine", t -> t.readOnly().bypassWebGuards())))
        .contains(
            "parameter Long userId comes from the web request, so a caller may not choose it.");
    serve(new Users(), "mine", t -> t.bypassWebGuards().fromCaller("userId", c -> "7"));

    assertThat(call("it", "{}")).isEqualTo("user 7");
  }

  @Test
  void aParameterThatTheApplicationMayResolveNeedsADecision() {
    assertThat(
            problems(b -> b.tool("it", new Users(), "cart", t -> t.readOnly().bypassWebGuards())))
        .contains(
            "parameter Integer userId has @LoginUser, so the application's own resolver may fill it with the user.");
    serve(new Users(), "cart", t -> t.bypassWebGuards().input("userId", i -> i.required()));

    assertThat(call("it", "{'userId':1}")).isEqualTo("cart 1");
  }

  interface NoCredit {
    @JsonIgnore
    BigDecimal getCredit();
  }

  @Test
  void theHostMappersMixInsHoldBothWays() {
    ObjectMapper mapper = new ObjectMapper().addMixIn(Form.class, NoCredit.class);
    Form form = new Form();
    form.setName("ann");
    form.setCredit(BigDecimal.ONE);

    serveValue(
        form,
        b ->
            b.tool("filter", new Users(), "filter", t -> t.readOnly().bypassWebGuards())
                .mixInsFrom(mapper));

    assertThat(call("it", "{}")).isEqualTo("{'name':'ann'}");
    assertThat(names("filter", "form")).containsExactly("id", "name", "code");
  }
}
