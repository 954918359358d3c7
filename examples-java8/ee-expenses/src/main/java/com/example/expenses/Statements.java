package com.example.expenses;

import java.security.Principal;
import java.time.LocalDate;
import javax.enterprise.context.RequestScoped;
import javax.inject.Inject;
import javax.inject.Named;
import javax.xml.datatype.DatatypeConfigurationException;
import javax.xml.datatype.DatatypeFactory;

/** A CDI bean that lives for one request. */
@Named
@RequestScoped
public class Statements {
  @Inject private Principal user;
  @Inject private Claims claims;

  /** What the caller has claimed so far. */
  public Statement current() throws DatatypeConfigurationException {
    Statement statement = new Statement();
    statement.employee = user.getName();
    statement.euros = claims.total();
    statement.issued =
        DatatypeFactory.newInstance().newXMLGregorianCalendar(LocalDate.now().toString());
    return statement;
  }
}
