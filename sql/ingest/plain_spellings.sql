-- Each form as a parser should read it: without ligatures, soft hyphens or line breaks. Reads forms.
SELECT coalesce(nullif(spelt(form, $folding), ''), form) AS spelling FROM forms
