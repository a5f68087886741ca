from corpusdb.encoders.pretrained import model_name as model_name
